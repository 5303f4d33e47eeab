#include "symbols/binary.h"

#include <elfutils/libdwelf.h>
#include <gelf.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <zlib.h>

#include "base/bytes.h"

enum { PERF_BUILD_ID_DIGITS = 40 };

struct build_id build_id_of(struct span bytes)
{
    struct build_id id = {0};
    for (size_t i = 0; i < MIN(bytes.size, MAX_BUILD_ID); i++) {
        id.text[2 * i] = "0123456789abcdef"[(uint8_t)bytes.data[i] >> 4];
        id.text[2 * i + 1] = "0123456789abcdef"[bytes.data[i] & 15];
    }
    return id;
}

struct build_id build_id_in_notes(struct span notes)
{
    while (notes.size >= sizeof(Elf64_Nhdr)) {
        uint64_t name_size = load_u32(notes.data), size = load_u32(notes.data + 4),
                 start = sizeof(Elf64_Nhdr) + (name_size + 3) / 4 * 4;
        if (start + size > notes.size)
            break;
        if (load_u32(notes.data + 8) == NT_GNU_BUILD_ID &&
            span_equals((struct span){notes.data + sizeof(Elf64_Nhdr), name_size}, SPAN("GNU\0")))
            return build_id_of((struct span){notes.data + start, size});
        notes = span_from(notes, MIN(notes.size, start + (size + 3) / 4 * 4));
    }
    return (struct build_id){0};
}

bool build_id_agrees(const char *recorded, const char *found)
{
    size_t size = strlen(recorded), shared = MIN(size, strlen(found));
    if (!size || !strcmp(recorded, found))
        return true;
    return size == PERF_BUILD_ID_DIGITS && shared && !memcmp(recorded, found, shared) &&
           strspn(recorded + shared, "0") == size - shared;
}

static const char *root_of(const struct symbol_paths *paths)
{
    return paths->symfs ? paths->symfs : "";
}

quern_error *path_in_cache(const struct symbol_paths *paths, const char *build_id, const char *name,
                           struct arena *arena, const char **path)
{
    const char *home = paths->symfs ? paths->symfs : paths->home;
    struct span text = {0};
    // A profile may give any text as an id, and that must not lead out of the cache.
    if (home && strlen(build_id) > 2 && !build_id[strspn(build_id, "0123456789abcdef")])
        TRY(arena_format(arena, &text, "%s/.debug/.build-id/%.2s/%s/%s", home, build_id,
                         build_id + 2, name));
    *path = text.data;
    return NULL;
}

quern_error *path_in_symfs(const struct symbol_paths *paths, const char *recorded,
                           struct arena *arena, const char **path)
{
    struct span text;
    TRY(arena_format(arena, &text, "%s%s%s", root_of(paths),
                     paths->symfs && recorded[0] != '/' ? "/" : "", recorded));
    *path = text.data;
    return NULL;
}

static struct build_id read_build_id(const struct elf_file *file)
{
    const void *bytes = NULL;
    ssize_t size = dwelf_elf_gnu_build_id(file->elf, &bytes);
    return build_id_of((struct span){bytes, (size_t)MAX(size, 0)});
}

/// Keeps the file that was just opened if it is the right one.
static void judge(struct binary *binary, const char *build_id)
{
    if (!binary->file.elf)
        return;
    binary->build_id = read_build_id(&binary->file);
    binary->state =
        build_id_agrees(build_id, binary->build_id.text) ? BINARY_FOUND : BINARY_REBUILT;
    if (binary->state != BINARY_FOUND)
        elf_file_close(&binary->file);
}

static void try_path(struct binary *binary, const char *path, const char *build_id)
{
    struct stat status;
    if (binary->state == BINARY_FOUND || !path || !elf_file_map(&binary->file, path))
        return;
    binary->modified = fstat(binary->file.descriptor, &status) ? 0 : status.st_mtime;
    judge(binary, build_id);
}

/// All processes of one kernel have the same vdso, whose section headers come last.
static quern_error *try_own_vdso(struct binary *binary, const char *build_id)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how the kernel tells it
    const Elf64_Ehdr *header = (const void *)getauxval(AT_SYSINFO_EHDR);
    if (binary->state == BINARY_FOUND || !header || header->e_ident[EI_CLASS] != ELFCLASS64)
        return NULL;
    struct span image = {(const char *)header,
                         header->e_shoff + (size_t)header->e_shnum * header->e_shentsize};
    TRY(arena_copy(&binary->memory, image, &image));
    elf_version(EV_CURRENT);
    binary->file.elf = elf_memory((char *)image.data, image.size);
    judge(binary, build_id);
    return NULL;
}

static quern_error *read_segments(struct binary *binary)
{
    GElf_Phdr header;
    // Code first: linkers let two segments share a page of the file.
    for (int is_code = 1; is_code >= 0; is_code--)
        for (int i = 0; i < PN_XNUM && gelf_getphdr(binary->file.elf, i, &header); i++)
            if (header.p_type == PT_LOAD && !!(header.p_flags & PF_X) == is_code)
                TRY(array_push(
                    &binary->segments,
                    (struct load_segment){header.p_offset, header.p_filesz, header.p_vaddr}));
    return NULL;
}

quern_error *binary_open(struct binary *binary, const struct symbol_paths *paths, const char *path,
                         const char *build_id)
{
    bool is_vdso = !strcmp(path, "[vdso]");
    const char *cached;
    TRY(path_in_cache(paths, build_id, is_vdso ? "vdso" : "elf", &binary->memory, &cached));
    TRY(path_in_symfs(paths, path, &binary->memory, &binary->recorded_path));
    try_path(binary, cached, build_id);
    if (!is_vdso)
        try_path(binary, binary->recorded_path, build_id);
    else if (*build_id || !paths->symfs)
        TRY(try_own_vdso(binary, build_id));
    return binary->state == BINARY_FOUND ? read_segments(binary) : NULL;
}

quern_error *binary_open_at(struct binary *binary, const struct symbol_paths *paths,
                            const char *path, const char *found, const char *build_id)
{
    TRY(path_in_symfs(paths, path, &binary->memory, &binary->recorded_path));
    try_path(binary, found, build_id);
    return binary->state == BINARY_FOUND ? read_segments(binary) : NULL;
}

static bool has_checksum(const struct elf_file *file, GElf_Word checksum)
{
    size_t size = 0;
    const char *bytes = elf_rawfile(file->elf, &size);
    return bytes && crc32_z(0, (const Bytef *)bytes, size) == checksum;
}

/// Without a build id, only the debug link's checksum ties the two files together.
static void try_debug_path(struct binary *binary, const char *path, GElf_Word checksum)
{
    struct elf_file *file = &binary->debug_file;
    if (file->elf || !path || !elf_file_map(file, path))
        return;
    if (binary->build_id.text[0] ? strcmp(binary->build_id.text, read_build_id(file).text) != 0
                                 : !has_checksum(file, checksum))
        elf_file_close(file);
}

static quern_error *follow_debug_link(struct binary *binary, const struct symbol_paths *paths)
{
    GElf_Word checksum;
    const char *name = dwelf_elf_gnu_debuglink(binary->file.elf, &checksum), *root = root_of(paths);
    if (!name)
        return NULL;
    struct span folder = span_from(span_of(binary->recorded_path), strlen(root));
    folder.size -= span_base_name(folder).size;
    const char *const places[][2] = {{"", ""}, {"", ".debug/"}, {"/usr/lib/debug", ""}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        struct span path;
        TRY(arena_format(&binary->memory, &path, "%s%s%.*s%s%s", root, places[i][0],
                         (int)folder.size, folder.data, places[i][1], name));
        if (!span_is(path, binary->recorded_path))
            try_debug_path(binary, path.data, checksum);
    }
    return NULL;
}

quern_error *binary_open_debug_file(struct binary *binary, const struct symbol_paths *paths)
{
    const char *id = binary->build_id.text, *cached;
    TRY(follow_debug_link(binary, paths));
    if (!*id)
        return NULL;
    TRY(path_in_cache(paths, id, "debug", &binary->memory, &cached));
    try_debug_path(binary, cached, 0);
    struct span installed;
    TRY(arena_format(&binary->memory, &installed, "%s/usr/lib/debug/.build-id/%.2s/%s.debug",
                     root_of(paths), id, id + 2));
    try_debug_path(binary, installed.data, 0);
    // The cache may hold a stripped copy of what is now whole.
    try_debug_path(binary, binary->recorded_path, 0);
    return NULL;
}

void binary_close(struct binary *binary)
{
    elf_file_close(&binary->file);
    elf_file_close(&binary->debug_file);
    array_free(&binary->segments);
    arena_free(&binary->memory);
}

bool binary_address(const struct binary *binary, uint64_t offset, uint64_t *address)
{
    for (size_t i = 0; i < binary->segments.count; i++) {
        const struct load_segment *segment = &binary->segments.items[i];
        if (offset - segment->offset < segment->size) {
            *address = offset - segment->offset + segment->address;
            return true;
        }
    }
    return false;
}

uint64_t binary_base(const struct binary *binary)
{
    uint64_t base = binary->segments.count ? UINT64_MAX : 0;
    for (size_t i = 0; i < binary->segments.count; i++)
        base = MIN(base, binary->segments.items[i].address);
    return base;
}
