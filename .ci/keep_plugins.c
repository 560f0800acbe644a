/* Linked into the sanitized programs. Open MPI unloads its plug-ins before the leak check runs,
 * and a leak from code that is gone can be neither named nor suppressed. */
int dlclose(void *library)
{
    (void)library;
    return 0;
}
