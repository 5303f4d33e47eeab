#include "cli/record/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const side_names[] = {"base", "new"};

/// Only its owner may read it, since perf copies the program's stack into it.
static bool create_file(const char *path)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    return descriptor >= 0 && !close(descriptor);
}

static quern_error *create_numbered(struct shelf *shelf, bool is_folder, const char **path)
{
    for (size_t number = 1;; number++) {
        struct span name;
        TRY(arena_format(&shelf->arena, &name, "%s.%zu.%s", shelf->stem, number,
                         is_folder ? "runs" : shelf->extension));
        if (is_folder ? !mkdir(name.data, ACCESSPERMS) : create_file(name.data)) {
            *path = name.data;
            return NULL;
        }
        if (errno != EEXIST)
            return error_append(error_system(name.data, "create", errno),
                                "; --into DIR chooses another folder");
    }
}

quern_error *shelf_add(struct shelf *shelf, enum side_id side)
{
    text_list *paths = &shelf->recordings.paths[side];
    struct span path = span_of(shelf->sole_path);
    if (shelf->has_runs && !shelf->folder)
        TRY(create_numbered(shelf, true, &shelf->folder));
    if (shelf->has_runs)
        TRY(arena_format(&shelf->arena, &path, "%s/%s-%02zu.%s", shelf->folder, side_names[side],
                         paths->count + 1, shelf->extension));
    if (!path.size)
        TRY(create_numbered(shelf, false, &path.data));
    else if (!create_file(path.data))
        return error_system(path.data, "create", errno);
    return array_push(paths, path.data);
}

void shelf_drop(struct shelf *shelf, enum side_id side)
{
    text_list *paths = &shelf->recordings.paths[side];
    unlink(paths->items[--paths->count]);
}

static quern_error *write_list(struct shelf *shelf, enum side_id side)
{
    const text_list *paths = &shelf->recordings.paths[side];
    struct span operand;
    SCOPED_OUTPUT(list);
    TRY(arena_format(&shelf->arena, &operand, "@%s/%s.txt", shelf->folder, side_names[side]));
    TRY(output_open(&list, operand.data + 1));
    for (size_t i = 0; i < paths->count; i++)
        output_format(&list, "%s\n", paths->items[i]);
    TRY(output_commit(&list));
    return array_push(&shelf->recordings.operands[side], operand.data);
}

quern_error *shelf_finish(struct shelf *shelf)
{
    struct recordings *recordings = &shelf->recordings;
    for (enum side_id side = BASE; side <= NEW; side++) {
        if (recordings->paths[side].count > 1)
            TRY(write_list(shelf, side));
        else if (recordings->paths[side].count)
            TRY(array_push(&recordings->operands[side], recordings->paths[side].items[0]));
    }
    return NULL;
}

void shelf_free(struct shelf *shelf)
{
    // It stays unless it is empty.
    if (shelf->folder)
        rmdir(shelf->folder);
    for (enum side_id side = BASE; side <= NEW; side++) {
        array_free(&shelf->recordings.paths[side]);
        array_free(&shelf->recordings.operands[side]);
    }
    arena_free(&shelf->arena);
}
