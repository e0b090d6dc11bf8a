/* How calls report failure. A solve that does not converge is a result, not a failure. */
#ifndef TOPOTIP_STATUS_H
#define TOPOTIP_STATUS_H

#ifdef __cplusplus
#define TOPOTIP_API extern "C" __attribute__((visibility("default")))
#else
#define TOPOTIP_API __attribute__((visibility("default")))
#endif

typedef enum topotip_status {
    TOPOTIP_OK,
    TOPOTIP_BAD_INPUT,   /* the data cannot be used */
    TOPOTIP_BAD_SETTING, /* a setting is out of range, or conflicts with another */
    TOPOTIP_TOO_LARGE,   /* past a limit, or too large for the memory limit */
    TOPOTIP_NO_MEMORY,
    TOPOTIP_NUMERICAL, /* LAPACK gave up */
    TOPOTIP_CANCELLED,
    TOPOTIP_CALLBACK_FAILED, /* for the caller's own functions to return, such as on a full disk */
} topotip_status;

/* What a message ends by advising, so that a front end can add its own name for that. */
typedef enum topotip_remedy {
    TOPOTIP_NO_REMEDY,
    TOPOTIP_TAKE_SAMPLE,       /* topotip_preparation's max_points */
    TOPOTIP_TAKE_FEWER_POINTS, /* that, or its landmarks */
    TOPOTIP_TAKE_FEWER_FRAMES,
    TOPOTIP_GIVE_IDS,
    TOPOTIP_LEAVE_OUT_BOX,
    TOPOTIP_MATCH_BY_TRANSPORT,
} topotip_remedy;

/* Filled by a call that fails. Pass NULL where the status is enough. A caller's own function that
 * fails is given one that is all zeros, and need fill only the message. */
typedef struct topotip_error {
    char message[1024];
    topotip_status status; /* the one that was returned */
    topotip_remedy remedy;
} topotip_error;

/* The library's version, such as "0.1.0". */
TOPOTIP_API const char *topotip_version(void);

#endif
