#ifndef APP_REPORT_PAGE_H
#define APP_REPORT_PAGE_H

#include <stdbool.h>
#include <stdio.h>

/* A file_writer whose content is a report_data. */
bool write_page(FILE *file, const void *content);

/* The files of assets/, which the build embeds: the page before its data, and after. */
extern const unsigned char PAGE_HEAD[], PAGE_TAIL[];

#endif
