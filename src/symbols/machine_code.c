#include "symbols/machine_code.h"

#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

struct object {
    int descriptor;
    Elf *elf;
};

static void object_close(struct object *object)
{
    elf_end(object->elf);
    if (object->descriptor >= 0)
        close(object->descriptor);
}

quern_error *machine_code_read(const char *path, uint64_t first, uint64_t size, byte_array *bytes,
                               const char **machine)
{
    SCOPED(object_close) struct object object = {open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    GElf_Ehdr header;
    GElf_Phdr segment;
    *machine = NULL;
    elf_version(EV_CURRENT);
    object.elf = elf_begin(object.descriptor, ELF_C_READ, NULL);
    if (!gelf_getehdr(object.elf, &header) ||
        (header.e_machine != EM_X86_64 && header.e_machine != EM_AARCH64))
        return NULL;
    for (int i = 0; gelf_getphdr(object.elf, i, &segment); i++) {
        uint64_t offset = first - segment.p_vaddr;
        if (segment.p_type != PT_LOAD || !(segment.p_flags & PF_X) || offset >= segment.p_filesz)
            continue;
        TRY(array_resize(bytes, MIN(size, segment.p_filesz - offset)));
        if (pread(object.descriptor, bytes->items, bytes->count,
                  (off_t)(segment.p_offset + offset)) == (ssize_t)bytes->count)
            *machine = header.e_machine == EM_X86_64 ? "i386:x86-64" : "aarch64";
        break;
    }
    return NULL;
}
