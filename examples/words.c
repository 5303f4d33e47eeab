// The slow program of docs/guide.md: it counts the words "the" in a made-up text.
#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { PAGES = 400, SENTENCES = 400 };

static const char sentence[] = "The quick brown fox jumps over the lazy dog. ";

static void lower_case(char *text)
{
    for (size_t i = 0; i < strlen(text); i++)
        text[i] = (char)tolower((unsigned char)text[i]);
}

static long count_word(const char *text, const char *word)
{
    long count = 0;
    for (const char *at = text; (at = strstr(at, word)); at++)
        count++;
    return count;
}

int main(void)
{
    static char page[SENTENCES * sizeof sentence];
    long count = 0;
    for (int i = 0; i < PAGES; i++) {
        char *end = page;
        for (int j = 0; j < SENTENCES; j++)
            end = stpcpy(end, sentence);
        lower_case(page);
        count += count_word(page, "the ");
    }
    printf("%ld times\n", count);
    return 0;
}
