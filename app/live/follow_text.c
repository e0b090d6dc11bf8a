#include "app/live/follow_text.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "app/live/patience.h"
#include "app/store/format.h"

enum { BLOCK = 1 << 16, TAIL = 64 };

typedef struct text_feed {
    int descriptor; /* of a pipe; or -1 for the file at `path` */
    const char *path;
    off_t place;
    bool has_ended;
    /* Of a file: the bytes before that place, and whether they are gone or are others now. */
    char tail[TAIL];
    bool was_replaced;
} text_feed;

/* The file is opened each time, since some programs write it anew with each frame. */
static ssize_t read_file(text_feed *feed, char *block) {
    const int descriptor = open(feed->path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return -1;
    const size_t known = feed->place < TAIL ? (size_t)feed->place : TAIL;
    char tail[TAIL];
    feed->was_replaced = !read_at(descriptor, feed->place - (off_t)known, tail, known) ||
                         memcmp(tail, feed->tail, known) != 0;
    const ssize_t count = feed->was_replaced ? 0 : pread(descriptor, block, BLOCK, feed->place);
    if (count > 0) {
        const off_t end = feed->place + count, kept = end < TAIL ? end : TAIL;
        read_at(descriptor, end - kept, feed->tail, (size_t)kept);
    }
    const int cause = errno;
    close(descriptor);
    errno = cause;
    return count;
}

static ssize_t read_pipe(text_feed *feed, char *block) {
    struct pollfd waiting = {.fd = feed->descriptor, .events = POLLIN};
    if (poll(&waiting, 1, 0) <= 0)
        return 0;
    const ssize_t count = read(feed->descriptor, block, BLOCK);
    feed->has_ended = count == 0;
    return count < 0 && (errno == EINTR || errno == EAGAIN) ? 0 : count;
}

/* What waits is read again each time, so a large frame is fetched in doubling amounts. Writes
 * whether anything came, and whether more is there. */
static bool fetch(text_feed *feed, live_text *text, bool *has_come, bool *has_more,
                  topotip_error *error) {
    char block[BLOCK];
    const off_t start = feed->place, enough = start + (off_t)waiting_bytes(text) + BLOCK;
    ssize_t count;
    do {
        count = feed->descriptor >= 0 ? read_pipe(feed, block) : read_file(feed, block);
        if (count < 0)
            return cannot_read(feed->path, error);
        if (count > 0 && !add_text(text, block, (size_t)count, error))
            return false;
        feed->place += count;
    } while (count > 0 && feed->place < enough);
    *has_come = feed->place > start;
    *has_more = count > 0;
    return true;
}

/* Ctrl-C also stops the program that writes a pipe, so that end is no end of its last frame. */
static bool follow(text_feed *feed, live_text *text, bool (*should_finish)(void),
                   topotip_error *error) {
    for (size_t looks = 0, replaced_looks = 0;;) {
        const bool finishes = should_finish(); /* so that what came before is still fetched */
        bool has_come = false, has_more = false;
        if (!fetch(feed, text, &has_come, &has_more, error) ||
            (has_come && !take_text(text, TEXT_FLOWS, error)))
            return false;
        if (finishes || (feed->has_ended && should_finish()))
            return has_more || take_text(text, TEXT_RESTS, error);
        if (feed->has_ended)
            return take_text(text, TEXT_ENDS, error);
        looks = has_come ? 0 : looks + 1;
        replaced_looks =
            feed->was_replaced ? replaced_looks + 1 : 0; /* it may be being written anew */
        if (replaced_looks == LOOKS_TO_REST)
            return BAD_INPUT(error, "%s was cut short or replaced as it was watched", feed->path);
        if (looks == LOOKS_TO_REST && !take_text(text, TEXT_RESTS, error))
            return false;
        struct pollfd waiting = {.fd = feed->descriptor,
                                 .events = POLLIN}; /* a file's is ignored */
        if (!has_come)
            poll(&waiting, 1, LOOK_INTERVAL);
    }
}

static bool open_named_copy(live_text *text, const char *name, int flags, topotip_error *error) {
    text->copy_path = join_path(text->watcher->options.output, name);
    text->copy =
        open(text->copy_path.text, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | flags, 0666);
    return text->copy >= 0 || cannot_write(text->copy_path.text, error);
}

bool follow_file(live_text *text, bool (*should_finish)(void), topotip_error *error) {
    text_feed feed = {.descriptor = -1, .path = text->name};
    text->is_copy_temporary = true;
    return open_named_copy(text, FILE_COPY_NAME, O_TRUNC, error) &&
           follow(&feed, text, should_finish, error);
}

/* A kill may have left a frame half copied, after those that the folder's mark counts. A signal's
 * samples after its last window are not counted, and stay. */
bool open_copy(live_text *text, topotip_error *error) {
    const off_t known =
        cuts_windows(&text->watcher->options) ? -1 : text->watcher->log.earlier_bytes;
    if (!open_named_copy(text, STREAM_NAME, 0, error))
        return false;
    text->copied = lseek(text->copy, 0, SEEK_END);
    if (known >= 0 && known < text->copied) {
        text->copied = known;
        if (ftruncate(text->copy, known) != 0)
            return cannot_write(text->copy_path.text, error);
    }
    text->had_copy = text->copied > 0;
    text_feed feed = {.descriptor = -1, .path = text->copy_path.text};
    for (bool has_come, has_more = true; has_more;)
        if (!fetch(&feed, text, &has_come, &has_more, error) ||
            !take_text(text, has_more ? TEXT_FLOWS : TEXT_IS_WHOLE, error))
            return false;
    return true;
}

void tidy_copy(const live_text *text) {
    const logbook *log = &text->watcher->log;
    const bool has_nothing =
        !text->had_copy && (log->frames == 0 || log->frames < log->earlier_frames);
    if (text->copy >= 0 && (text->is_copy_temporary || has_nothing))
        unlink(text->copy_path.text);
}

static bool note_end_of_copy(live_text *text, topotip_error *error) {
    char tail[BLOCK];
    const size_t size = text->copied < BLOCK ? (size_t)text->copied : BLOCK;
    if (!read_at(text->copy, text->copied - (off_t)size, tail, size))
        return cannot_read(text->copy_path.text, error);
    return expect_repeats(text, (text_span){tail, tail + size}, error);
}

/* A named pipe is opened without waiting for its writer, so that Ctrl-C is still heard. */
bool follow_pipe(live_text *text, bool (*should_finish)(void), topotip_error *error) {
    if (text->had_copy && !note_end_of_copy(text, error))
        return false;
    text_feed feed = {.path = text->name};
    feed.descriptor = strcmp(text->name, "-") == 0
                          ? dup(STDIN_FILENO)
                          : open(text->name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (feed.descriptor < 0)
        return cannot_read(text->name, error);
    const bool ok = follow(&feed, text, should_finish, error);
    close(feed.descriptor);
    return ok;
}
