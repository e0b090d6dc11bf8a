#include "app/read/table/typed.h"

#include <math.h>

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
