#include "app/read/table/typed.h"

#include <math.h>
#include <stdio.h>

row_name name_row(const typed_table *table, size_t row) {
    row_name name;
    if (!table->piece_ends) {
        snprintf(name.text, sizeof name.text, "%s, row %zu", table->name, row);
        return name;
    }
    size_t piece = 0, start = 0;
    for (; table->piece_ends[piece] <= row; piece++)
        start = table->piece_ends[piece];
    snprintf(name.text, sizeof name.text, "frame %zu, row %zu", piece, row - start);
    return name;
}

table_cell typed_cell(const typed_table *table, size_t row, size_t column) {
    if (column < table->matrix_width)
        return (table_cell){NUMBER_CELL, "", table->matrix[row * table->matrix_width + column]};
    const typed_column *named = &table->columns[column - table->matrix_width];
    if (named->type == NUMBER_CELL || named->type == DATE_CELL)
        return (table_cell){named->type, "", named->numbers[row]};
    const int64_t code = named->codes[row];
    if (code < 0)
        return (table_cell){named->type, "", NAN};
    return (table_cell){named->type, named->labels[code],
                        named->type == RANK_CELL ? (double)code : NAN};
}
