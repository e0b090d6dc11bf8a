/* What this process may use of the machine. */
#ifndef APP_BASE_MACHINE_H
#define APP_BASE_MACHINE_H

#include "topotip/settings.h"

/* Sets the memory limit to 90% of the least of the machine's memory, the limits of the process's
 * control groups, and what is left of its address space. The last can lower the threads too. */
void fit_to_machine(topotip_settings *settings);

/* The least memory limit of a control group and those above it; SIZE_MAX if there is none.
 * `membership` is a file like /proc/self/cgroup, and `root` a folder like /sys/fs/cgroup. */
size_t container_limit(const char *membership, const char *root);

#endif
