/* The formats of input. Each reader collects a file's rows into the series. */
#ifndef APP_READ_FORMATS_FORMATS_H
#define APP_READ_FORMATS_FORMATS_H

#include "app/base/bytes.h"
#include "app/frames/collect.h"

typedef bool (*format_reader)(byte_source *source, input_series *series, topotip_error *error);

bool read_delimited(byte_source *source, input_series *series, topotip_error *error);
bool read_npy(byte_source *source, input_series *series, topotip_error *error);
bool read_npz(byte_source *source, input_series *series, topotip_error *error);
bool read_xyz(byte_source *source, input_series *series, topotip_error *error);
bool read_lammps(byte_source *source, input_series *series, topotip_error *error);
bool read_gro(byte_source *source, input_series *series, topotip_error *error);
bool read_pdb(byte_source *source, input_series *series, topotip_error *error);

/* By the first bytes of a text, which end in a 0. */
bool looks_like_xyz(const char *start);
bool looks_like_lammps(const char *start);
bool looks_like_gro(const char *start);
bool looks_like_pdb(const char *start);
format_reader choose_reader(const char *start);

/* Of the series' present source, by how it begins. */
bool read_source(byte_source *source, input_series *series, topotip_error *error);
/* By how the file begins, whatever its name. */
bool read_any_format(const char *path, input_series *series, topotip_error *error);

#endif
