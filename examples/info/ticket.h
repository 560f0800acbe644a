/* What a bug report needs to say about the build, the system and the chosen device. */
#ifndef EXAMPLES_INFO_TICKET_H
#define EXAMPLES_INFO_TICKET_H

#include "program.h"

stencil_status report_for_ticket(const struct program *program, struct json *json);

#endif
