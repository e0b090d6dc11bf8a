#include "app/read/formats/foreign.h"

#include <string.h>

#include "app/read/formats/atom_lines.h"

typedef struct foreign_format {
    const char *name;
    const char *advice;
    const char *code; /* in which PATH stands for the file; or NULL */
} foreign_format;

#define IN_PYTHON "Read it in Python"
#define WITH_NAME "Read it in Python, with the NAME of the array of points"
#define CONVERT "Convert it in Python, and run on atoms.xyz"
#define UNPACK "Only gzip is unpacked as it is read. Unpack it first, or through a pipe"
#define MOLECULES(name)                                                                            \
    {                                                                                              \
        name, "Read it in Python, with its GRO, PDB, PSF or like file as TOPOLOGY",                \
            "topotip.run(MDAnalysis.Universe(TOPOLOGY, PATH))"                                     \
    }
#define TABLE(name, reader)                                                                        \
    { name, IN_PYTHON, "topotip.run(" reader ")" }
#define ARRAY(name, reader)                                                                        \
    { name, WITH_NAME, "topotip.run(" reader ")" }
#define FOR_ASE(name, format)                                                                      \
    { name, CONVERT, "ase.io.write('atoms.xyz', ase.io.read(PATH, ':', '" format "'))" }
#define PACKED(name, command)                                                                      \
    { name, UNPACK, command " | topotip run - -o DIR" }

/* clang-format off */
static const foreign_format
    H5AD = {"an AnnData file (h5ad)", "Read it in Python, naming the column of obs that has the time",
            "topotip.run(anndata.read_h5ad(PATH), time=...)"},
    SLEAP = TABLE("a SLEAP file (HDF5)", "movement.io.load_poses.from_sleap_file(PATH)"),
    DEEPLABCUT = TABLE("a DeepLabCut file (HDF5)", "movement.io.load_poses.from_dlc_file(PATH)"),
    PANDAS_HDF5 = TABLE("a pandas table in HDF5", "pandas.read_hdf(PATH)"),
    HDF5 = ARRAY("an HDF5 file", "h5py.File(PATH)[NAME][:]"),
    NETCDF = ARRAY("a NetCDF file", "xarray.open_dataset(PATH)[NAME]"),
    MATLAB = ARRAY("a MATLAB file", "scipy.io.loadmat(PATH)[NAME]"),
    MATLAB_HDF5 = ARRAY("a MATLAB 7.3 file (HDF5)", "h5py.File(PATH)[NAME][:].T"),
    PARQUET = TABLE("a Parquet table", "pandas.read_parquet(PATH)"),
    FEATHER = TABLE("a Feather (Arrow) table", "pandas.read_feather(PATH)"),
    ARROW_STREAM = TABLE("an Arrow stream", "pyarrow.ipc.open_stream(PATH).read_all()"),
    XLSX = TABLE("an Excel workbook (xlsx)", "pandas.read_excel(PATH)"),
    XLS = TABLE("an old Excel workbook (xls), or a document like one", "pandas.read_excel(PATH)"),
    ODS = TABLE("an OpenDocument spreadsheet (ods)", "pandas.read_excel(PATH)"),
    XTC = MOLECULES("an XTC trajectory"),
    TRR = MOLECULES("a TRR trajectory"),
    DCD = MOLECULES("a DCD trajectory"),
    AMBER = MOLECULES("an AMBER trajectory (NetCDF)"),
    ASE = FOR_ASE("an ASE trajectory", "traj"),
    CIF = FOR_ASE("a CIF crystal structure", "cif"),
    XDATCAR = FOR_ASE("a VASP trajectory (XDATCAR)", "vasp-xdatcar"),
    LAMMPS_DATA = FOR_ASE("a LAMMPS data file", "lammps-data"),
    MMCIF = {"an mmCIF structure", IN_PYTHON,
             "topotip.run([frame.positions.copy() for frame in chemfiles.Trajectory(PATH, 'r', 'mmCIF')])"},
    LAMMPS_BINARY = {"a binary LAMMPS dump",
                     "Dump to a name that does not end in .bin, or convert it with LAMMPS's binary2txt",
                     NULL},
    NIFTI = {"a NIfTI image", "Brain scans go to "
             EITHER("topotip fmri SCAN... --atlas ATLAS -o DIR", "topotip.fmri(scans, atlas)"),
             NULL},
    PICKLE = {"a Python pickle, and opening one can run any code",
              "Save the numbers with numpy.save or numpy.savez", NULL},
    ZSTD = PACKED("packed by zstd", "zstd -dc PATH"),
    XZ = PACKED("packed by xz", "xz -dc PATH"),
    BZIP2 = PACKED("packed by bzip2", "bzip2 -dc PATH"),
    LZ4 = PACKED("packed by lz4", "lz4 -dc PATH"),
    TAR = {"a tar archive", "Unpack it, and run on the files or their folder", "tar -xf PATH"};
/* clang-format on */

typedef struct signature {
    const foreign_format *format;
    size_t place;
    const char *magic;
    size_t length;
    const char *mark;   /* that must be among the first bytes too; or NULL */
    const char *ending; /* that the name must have, where the first bytes do not tell; or NULL */
} signature;

#define AT(offset, bytes) .place = (offset), .magic = (bytes), .length = sizeof(bytes) - 1
#define IS_HDF5 AT(0, "\x89HDF\r\n\x1a\n")
#define IS_ZIP AT(0, "PK\3\4")

/* The first that fits counts. None is only letters that a table might begin with. */
static const signature SIGNATURES[] = {
    {&H5AD, IS_HDF5, .ending = ".h5ad"},
    {&H5AD, IS_HDF5, .mark = "anndata"},
    {&SLEAP, IS_HDF5, .mark = "videos_json"},
    {&SLEAP, IS_HDF5, .mark = "track_occupancy"},
    {&SLEAP, IS_HDF5, .ending = ".slp"},
    {&SLEAP, IS_HDF5, .ending = "analysis.h5"},
    {&DEEPLABCUT, IS_HDF5, .mark = "df_with_missing"},
    {&DEEPLABCUT, IS_HDF5, .mark = "bodyparts"},
    {&PANDAS_HDF5, IS_HDF5, .mark = "pandas_type"},
    {&NETCDF, IS_HDF5, .mark = "_NCProperties"},
    {&NETCDF, IS_HDF5, .ending = ".nc"},
    {&HDF5, IS_HDF5},
    {&AMBER, AT(0, "CDF\2"), .mark = "AMBER"},
    {&NETCDF, AT(0, "CDF\1")},
    {&NETCDF, AT(0, "CDF\2")},
    {&NETCDF, AT(0, "CDF\5")},
    {&MATLAB, AT(0, "MATLAB 5.0 MAT-file")},
    {&MATLAB_HDF5, AT(0, "MATLAB 7.3 MAT-file")},
    {&PARQUET, AT(0, "PAR1\x15")},
    {&FEATHER, AT(0, "ARROW1\0")},
    {&FEATHER, AT(0, "FEA1\0")},
    {&XLSX, IS_ZIP, .mark = "xl/workbook"},
    {&XLSX, IS_ZIP, .mark = "xl/worksheets/"},
    {&XLSX, IS_ZIP, .mark = ".xml", .ending = ".xlsx"},
    {&ODS, IS_ZIP, .mark = "application/vnd.oasis.opendocument.spreadsheet"},
    {NULL, IS_ZIP}, /* NumPy's files are read, whatever bytes their numbers have */
    {NULL, AT(0, "\x93NUMPY")},
    {&XLS, AT(0, "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")},
    {&XTC, AT(0, "\0\0\x07\xcb")},
    {&XTC, AT(0, "\0\0\x07\xe7")},
    {&TRR, AT(0, "\0\0\x07\xc9")},
    {&DCD, AT(0, "T\0\0\0CORD")},
    {&DCD, AT(0, "\0\0\0TCORD")},
    {&LAMMPS_BINARY, AT(7, "\377DUMP")},
    {&ARROW_STREAM, AT(0, "\xff\xff\xff\xff")},
    {&ASE, AT(0, "- of UlmASE-Trajectory")},
    {&ZSTD, AT(0, "\x28\xb5\x2f\xfd")},
    {&XZ, AT(0, "\3757zXZ\0")},
    {&BZIP2, AT(0, "BZh"), .mark = "1AY&SY"},
    {&LZ4, AT(0, "\x04\x22\x4d\x18")},
    {&TAR, AT(256, "\0ustar")},
    {&NIFTI, AT(344, "n+1\0")},
    {&NIFTI, AT(344, "ni1\0")},
    {&NIFTI, AT(4, "n+2\0")},
    {&NIFTI, AT(4, "ni2\0")},
    {&PICKLE, AT(0, "\x80")},
};

static bool ends_with(const char *text, const char *ending) {
    const size_t length = strlen(text), wanted = strlen(ending);
    return length >= wanted && strcasecmp(text + length - wanted, ending) == 0;
}

static bool fits(const signature *s, const char *path, const char *start, size_t count) {
    return s->place + s->length <= count && memcmp(start + s->place, s->magic, s->length) == 0 &&
           (!s->mark || memmem(start, count, s->mark, strlen(s->mark))) &&
           (!s->ending || ends_with(path, s->ending));
}

/* Whether some line is `numbers` numbers and then the word. */
static bool has_line(const char *text, size_t numbers, const char *word) {
    while (*text) {
        const sampled_line line = sample_line(&text);
        const char *rest = line.text;
        double values[3];
        if (pass_numbers(&rest, values, numbers) == numbers &&
            strncmp(rest + strspn(rest, " \t"), word, strlen(word)) == 0)
            return true;
    }
    return false;
}

static const foreign_format *find_text_format(const char *text) {
    if (has_line(text, 1, "atoms") && (has_line(text, 2, "xlo xhi") || has_line(text, 3, "avec")))
        return &LAMMPS_DATA;
    if (has_line(text, 0, "Direct configuration="))
        return &XDATCAR;
    if (has_line(text, 0, "_cell_length_a "))
        return &CIF;
    const bool is_mmcif = has_line(text, 0, "_entry.id ") ||
                          (has_line(text, 0, "loop_") && has_line(text, 0, "_atom_site."));
    return is_mmcif ? &MMCIF : NULL;
}

static const foreign_format *find_format(const char *path, const char *start, size_t count) {
    for (size_t i = 0; i < sizeof SIGNATURES / sizeof *SIGNATURES; i++)
        if (fits(&SIGNATURES[i], path, start, count))
            return SIGNATURES[i].format;
    return find_text_format(start);
}

/* PATH stays where the file has no name that could stand between quotes as it is. */
static void add_code(const foreign_format *format, const byte_source *source, bool is_packed,
                     topotip_error *error) {
    enum { LONGEST_PATH = 300 };
    const char *path = source->path, *place = strstr(format->code, "PATH");
    if (source->is_pipe || is_packed || strpbrk(path, "'\\\n") || strlen(path) > LONGEST_PATH)
        extend_failure(error, ": %s", format->code);
    else
        extend_failure(error, ": %.*s'%s'%s", (int)(place - format->code), format->code, path,
                       place + strlen("PATH"));
}

bool check_is_not_foreign(const byte_source *source, const char *start, size_t count,
                          topotip_error *error) {
    const foreign_format *format = find_format(source->path, start, count);
    if (!format)
        return true;
    /* Few of Python's readers unpack, and tar does. */
    const bool is_packed = format->code && format != &TAR && !gzdirect(source->file);
    set_failure(error, TOPOTIP_BAD_INPUT, "%s is %s%s. %s", source->path, format->name,
                is_packed ? ", gzipped, so gunzip it first" : "", format->advice);
    if (format->code)
        add_code(format, source, is_packed, error);
    return false;
}
