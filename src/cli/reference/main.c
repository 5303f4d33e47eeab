// usage: quern_reference TEMPLATE. It writes its files into the working folder.
#include "cli/reference/reference.h"

void write_escaped(struct output *output, struct span text, const char *special)
{
    for (size_t i = 0; i < text.size; i++) {
        output_text(output, strchr(special, text.data[i]) ? "\\" : "");
        output_char(output, text.data[i]);
    }
}

static quern_error *write_manual(const char *template)
{
    SCOPED(input_close) struct input input = {0};
    SCOPED_OUTPUT(output);
    TRY(input_open(&input, template, NULL));
    TRY(output_open(&output, "quern.1.scd"));
    struct span line;
    for (size_t offset = 0; input_peek_line(&input, &offset, &line);) {
        if (span_is(line, "@COMMANDS@"))
            TRY(write_manual_commands(&output));
        else
            output_format(&output, "%.*s\n", SPAN_ARGS(line));
    }
    TRY(input_take_fault(&input));
    return output_commit(&output);
}

static quern_error *write_file(const char *name, quern_error *(*write)(struct output *))
{
    SCOPED_OUTPUT(output);
    TRY(output_open(&output, name));
    TRY(write(&output));
    return output_commit(&output);
}

static quern_error *write_all(const char *template)
{
    TRY(write_manual(template));
    TRY(write_file("quern", write_bash));
    TRY(write_file("_quern", write_zsh));
    return write_file("quern.fish", write_fish);
}

int main(int count, char **words)
{
    quern_error *error =
        count == 2 ? write_all(words[1]) : error_usage("name the manual's template");
    if (!error)
        return EXIT_DONE;
    tell("", error->message, 1);
    quern_error_free(error);
    return EXIT_FAILED;
}
