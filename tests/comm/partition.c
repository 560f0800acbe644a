/* Dividing a grid among ranks, and the grid's own collective calls. */
#include "ranks.h"

#include <string.h>

static void assert_tiled(const stencil_grid *grid)
{
    const struct box whole = whole_box(grid);
    for (int64_t n = 0; n < box_cells(whole); n++) {
        int64_t index[3];
        box_index(whole, n, index);
        int owners = 0;
        for (int owner = 0; owner < stencil_grid_ranks(grid); owner++) {
            owners += box_holds(rank_box(grid, owner), index);
        }
        assert_int_equal(owners, 1);
    }
}

/* The boxes form a lattice, numbered x fastest, and differ by at most a cell along each axis. */
static void assert_lattice(const stencil_grid *grid, const int64_t parts[3])
{
    const struct box lattice = {.high = {parts[0], parts[1], parts[2]}};
    assert_int_equal(box_cells(lattice), ranks);
    for (int owner = 0; owner < ranks; owner++) {
        const struct box box = rank_box(grid, owner);
        int64_t place[3];
        box_index(lattice, owner, place);
        for (int axis = 0; axis < 3; axis++) {
            const int64_t least = whole_box(grid).high[axis] / parts[axis];
            assert_in_range(box.high[axis] - box.low[axis], least, least + 1);
            assert_in_range(box.low[axis], place[axis] * least, place[axis] * (least + 1));
        }
    }
    assert_tiled(grid);
}

/* The lattice with the least area of cuts, by trying all. */
static void best_parts(struct box whole, int64_t best[3])
{
    int64_t least = INT64_MAX;
    const struct box candidates = {{1, 1, 1}, {ranks + 1, ranks + 1, ranks + 1}};
    for (int64_t n = 0; n < box_cells(candidates); n++) {
        int64_t parts[3];
        box_index(candidates, n, parts);
        bool valid = parts[0] * parts[1] * parts[2] == ranks;
        int64_t area = 0;
        for (int axis = 0; axis < 3; axis++) {
            valid = valid && parts[axis] <= whole.high[axis];
            area += (parts[axis] - 1) * (box_cells(whole) / whole.high[axis]);
        }
        if (valid && area < least) {
            least = area;
            memcpy(best, parts, sizeof parts);
        }
    }
}

static void the_automatic_partition_has_the_least_surface(void **state)
{
    const int64_t sizes[][3] = {{8}, {101}, {23, 19}, {5, 97}, {1, 9}, {11, 13, 17}, {41, 2, 3}};
    for (int n = 0; n < COUNT(sizes); n++) {
        stencil_grid *grid = make_distributed_grid(*state, sizes[n], 0, AUTOMATIC);
        assert_int_equal(stencil_grid_rank(grid), rank);
        assert_int_equal(stencil_grid_ranks(grid), ranks);
        int64_t parts[3] = {1, 1, 1};
        best_parts(whole_box(grid), parts);
        assert_lattice(grid, parts);
        stencil_grid_destroy(grid);
    }
}

static void given_parts_are_kept_and_the_rest_are_chosen(void **state)
{
    const int across = ranks % 2 == 0 ? 2 : 1;
    stencil_grid *grid = make_grid(*state, (int64_t[3]){61, 3, 9}, 0);
    assert_ok(stencil_grid_distribute(grid, MPI_COMM_WORLD, (int[]){1, across, 0}));
    assert_lattice(grid, (int64_t[]){1, across, ranks / across});
    stencil_grid_destroy(grid);
}

static void the_callers_boxes_are_kept(void **state)
{
    const int64_t sizes[][3] = {{61}, {23, 19}, {11, 13, 17}};
    for (int n = 0; n < COUNT(sizes); n++) {
        stencil_grid *grid = make_distributed_grid(*state, sizes[n], 0, BRICKS);
        for (int owner = 0; owner < ranks; owner++) {
            const struct box given = brick(grid, owner);
            const struct box kept = rank_box(grid, owner);
            assert_memory_equal(&kept, &given, sizeof given);
        }
        assert_tiled(grid);
        stencil_grid_destroy(grid);
    }
}

/* Odd and even ranks, each in reverse order, work on grids of different sizes at the same time. */
static void any_communicator_serves_and_may_be_freed_at_once(void **state)
{
    MPI_Comm half;
    int place = 0;
    int members = 0;
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &half);
    MPI_Comm_rank(half, &place);
    MPI_Comm_size(half, &members);
    const int64_t width = 13 + rank % 2;
    stencil_grid *grid = make_grid(*state, (int64_t[3]){width, 11}, 3);
    assert_ok(stencil_grid_distribute(grid, half, NULL));
    MPI_Comm_free(&half);
    assert_int_equal(stencil_grid_rank(grid), place);
    assert_int_equal(stencil_grid_ranks(grid), members);

    struct mirror mirror = mirror_create(grid, nth_storage(0, 1, 1));
    mirror_exchange(&mirror);
    assert_mirrored(&mirror);
    assert_ok(stencil_field_fill(mirror.field, 0, 1));
    assert_exactly(reduced(mirror.field, 0, STENCIL_REDUCE_SUM), (double)width * 11);
    mirror_destroy(&mirror);
    stencil_grid_destroy(grid);
}

static void the_callers_messages_and_ours_do_not_meet(void **state)
{
    int received = -1;
    MPI_Request request;
    MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
    stencil_grid *grid = make_distributed_grid(*state, (int64_t[3]){29}, 1, AUTOMATIC);
    struct mirror mirror = mirror_create(grid, nth_storage(0, 1, 1));
    mirror_exchange(&mirror);
    assert_mirrored(&mirror);
    MPI_Send(&rank, 1, MPI_INT, (rank + 1) % ranks, 1, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    assert_int_equal(received, (rank + ranks - 1) % ranks);
    mirror_destroy(&mirror);
    stencil_grid_destroy(grid);
}

static int count_copy(MPI_Comm comm, int key, void *count, void *value, void *copy, int *keep)
{
    (void)comm, (void)key;
    *(void **)copy = value;
    *keep = 1;
    ++*(int *)count;
    return MPI_SUCCESS;
}

static int count_deletion(MPI_Comm comm, int key, void *value, void *count)
{
    (void)comm, (void)key, (void)value;
    --*(int *)count;
    return MPI_SUCCESS;
}

/* An attribute follows the communicator into each duplicate, and hears of its end. */
static void every_duplicate_of_the_communicator_is_freed(void **state)
{
    int duplicates = 0;
    int key = 0;
    MPI_Comm_create_keyval(count_copy, count_deletion, &key, &duplicates);
    MPI_Comm_set_attr(MPI_COMM_WORLD, key, NULL);
    stencil_grid *grid = make_distributed_grid(*state, (int64_t[3]){8}, 0, AUTOMATIC);
    assert_all_refused(stencil_grid_distribute(grid, MPI_COMM_WORLD, NULL), STENCIL_ERROR_STATE,
                       "already");
    assert_int_equal(duplicates, 1);
    stencil_grid_destroy(grid);
    assert_int_equal(duplicates, 0);
    MPI_Comm_delete_attr(MPI_COMM_WORLD, key);
    MPI_Comm_free_keyval(&key);
}

static int refuse_copy(MPI_Comm comm, int key, void *unused, void *value, void *copy, int *keep)
{
    (void)comm, (void)key, (void)unused, (void)value, (void)copy;
    *keep = 0;
    return MPI_ERR_OTHER;
}

/* An attribute that will not be copied makes MPI_Comm_dup fail, as a lack of communicators does. */
static void a_failure_to_duplicate_is_returned_whatever_the_error_handler(void **state)
{
    int key = 0;
    MPI_Comm_create_keyval(refuse_copy, MPI_COMM_NULL_DELETE_FN, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_WORLD, key, NULL);
    stencil_grid *grid = make_grid(*state, (int64_t[3]){8}, 0);
    assert_refused(stencil_grid_distribute(grid, MPI_COMM_WORLD, NULL), STENCIL_ERROR_TRANSPORT,
                   "MPI_Comm_dup");
    MPI_Comm_delete_attr(MPI_COMM_WORLD, key);
    MPI_Comm_free_keyval(&key);
    assert_ok(stencil_grid_distribute(grid, MPI_COMM_WORLD, NULL));
    stencil_grid_destroy(grid);

    MPI_Errhandler handler;
    MPI_Comm_get_errhandler(MPI_COMM_WORLD, &handler);
    assert_true(handler == MPI_ERRORS_ARE_FATAL);
    MPI_Errhandler_free(&handler);
}

static void any_rank_can_broadcast(void **state)
{
    stencil_grid *grid = make_distributed_grid(*state, (int64_t[3]){8}, 0, AUTOMATIC);
    for (int root = 0; root < ranks; root++) {
        char bytes[] = {(char)rank, (char)rank, (char)rank, (char)rank};
        const char expected[] = {(char)root, (char)root, (char)root, (char)rank};
        assert_ok(stencil_grid_broadcast(grid, root, 3, bytes));
        assert_memory_equal(bytes, expected, sizeof bytes);
    }
    stencil_grid_destroy(grid);
}

static void all_get_the_failure_of_the_lowest_rank_that_failed(void **state)
{
    stencil_grid *grid = make_distributed_grid(*state, (int64_t[3]){8}, 0, AUTOMATIC);
    for (int first = 0; first < ranks; first++) {
        stencil_status status = STENCIL_OK;
        if (rank == first) {
            status = stencil_set_last_error(STENCIL_ERROR_FILE, "the disk is full");
        } else if (rank > first) {
            status = stencil_set_last_error(STENCIL_ERROR_ARGUMENT, "a later complaint");
        }
        assert_all_refused(stencil_grid_agree(grid, status), STENCIL_ERROR_FILE, "disk is full");
    }
    assert_ok(stencil_grid_agree(grid, STENCIL_OK));
    stencil_grid_destroy(grid);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_on_ranks(the_automatic_partition_has_the_least_surface),
        test_on_ranks(given_parts_are_kept_and_the_rest_are_chosen),
        test_on_ranks(the_callers_boxes_are_kept),
        test_on_ranks(any_communicator_serves_and_may_be_freed_at_once),
        test_on_ranks(the_callers_messages_and_ours_do_not_meet),
        test_on_ranks(every_duplicate_of_the_communicator_is_freed),
        test_on_ranks(a_failure_to_duplicate_is_returned_whatever_the_error_handler),
        test_on_ranks(any_rank_can_broadcast),
        test_on_ranks(all_get_the_failure_of_the_lowest_rank_that_failed),
    };
    return run_on_ranks(tests);
}
