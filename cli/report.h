/* The one JSON object that --json prints. Inside an array, `key` is NULL. */
#ifndef CHI_CLI_REPORT_H
#define CHI_CLI_REPORT_H

#include "chicane/base.h"

#include <stdio.h>

typedef struct report {
    FILE *stream;
    uint32_t depth;
    uint64_t arrays; /* a stack of bits: whether each open level is an array */
    bool follows;    /* the next value needs a comma */
} report;

report cli_report_begin(FILE *stream);
/* Closes whatever is open, and ends the line. */
void cli_report_end(report *out);

void cli_report_object(report *out, const char *key);
void cli_report_array(report *out, const char *key);
void cli_report_close(report *out);

/* NULL is null, and so is text that JSON cannot hold because it is not UTF-8. */
void cli_report_text(report *out, const char *key, const char *text);
/* With enough digits to read back exactly. What is not finite is null. */
void cli_report_number(report *out, const char *key, double number);
void cli_report_count(report *out, const char *key, uint64_t count);
void cli_report_flag(report *out, const char *key, bool flag);
void cli_report_vector(report *out, const char *key, chi_vec3 vector);
/* As text of 16 hexadecimal digits. */
void cli_report_hash(report *out, const char *key, uint64_t hash);

#endif
