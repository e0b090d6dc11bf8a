/* Prints the manual page, or the completion script for bash and zsh, from the table of options. */
#include <string.h>

#include "cli/help.h"

/* In roff a bare dash is a hyphen, which cannot be copied into a shell. */
static void put_roff(const char *text) {
    for (; *text; text++) {
        if (*text == '-')
            putchar('\\');
        putchar(*text);
    }
}

static void put_option(const option_info *option, const command *owner) {
    fputs(".TP\n\\fB", stdout);
    if (option->letter)
        printf("\\-%c, ", option->letter);
    fputs("\\-\\-", stdout);
    put_roff(shell_name(option).text);
    printf("\\fR \\fI%s\\fR\n", option->placeholder);
    put_roff(option->help);
    puts(note_default(option, owner).text);
}

static void print_manual(void) {
    printf(".TH TOPOTIP 1 \"\" \"topotip %s\"\n.SH NAME\ntopotip \\- whether, when and where the "
           "shape of a changing point cloud tips\n"
           ".SH SYNOPSIS\n.B topotip\n.I COMMAND OPERAND...\n.RI [ options ]\n.SH COMMANDS\n",
           topotip_version());
    for (const command *c = COMMANDS; c->name; c++) {
        printf(".SS topotip %s ", c->name);
        put_roff(c->operands);
        printf("\n%s\n.PP\n.nf\n", c->purpose);
        put_roff(c->details);
        puts("\n.fi");
        for (const option_info *option = OPTIONS; option->name; option++)
            if (option->commands & c->flag)
                put_option(option, c);
    }
    puts(".SH EXIT STATUS\n0 when done, 1 for bad input or a failure, 2 for bad usage, and 130 "
         "when interrupted.");
}

/* The script matches "place of this word:command:word before:this word" against patterns. */
static void print_completion(void) {
    puts("_topotip() {\n    local words= this=${COMP_WORDS[COMP_CWORD]}\n"
         "    case $COMP_CWORD:${COMP_WORDS[1]}:${COMP_WORDS[COMP_CWORD-1]}:$this in");
    fputs("    1:*) words='--help --version", stdout);
    for (const command *c = COMMANDS; c->name; c++)
        printf(" %s", c->name);
    puts("' ;;\n    2:simulate:*) words='rvp double-well dorsogna stroke' ;;");
    for (const option_info *option = OPTIONS; option->name; option++) {
        if (!option->choices)
            continue;
        printf("    *:--%s:*) words='", shell_name(option).text);
        for (const char *const *choice = option->choices; *choice; choice++)
            printf(" %s", *choice);
        puts("' ;;");
    }
    for (const command *c = COMMANDS; c->name; c++) {
        printf("    *:%s:*:-*) words='--help", c->name);
        for (const option_info *option = OPTIONS; option->name; option++)
            if (option->commands & c->flag)
                printf(" --%s", shell_name(option).text);
        puts("' ;;");
    }
    puts("    esac\n    COMPREPLY=($(compgen -W \"$words\" -- \"$this\"))\n}\ncomplete -o default "
         "-F _topotip topotip");
}

int main(int count, char **arguments) {
    if (count > 1 && strcmp(arguments[1], "manual") == 0)
        print_manual();
    else
        print_completion();
    return fflush(stdout) == 0 ? 0 : 1;
}
