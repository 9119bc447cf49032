#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "core/message.h"

/* The loader's message, without the path that the caller already knows. */
static const char *load_error(const char *path) {
    const char *error = dlerror();
    size_t length = strlen(path);
    bool has_path = strncmp(error, path, length) == 0 && strncmp(error + length, ": ", 2) == 0;
    return has_path ? error + length + 2 : error;
}

lb_status lb_plugin_load(const char *path, lb_message *message) {
    /* Without a slash, dlopen would search the system's libraries and not this folder. */
    char explicit_path[PATH_MAX];
    const char *folder = strchr(path, '/') ? "" : "./";
    snprintf(explicit_path, sizeof explicit_path, "%s%s", folder, path);

    void *library = dlopen(explicit_path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return LB_REFUSE(message, LB_NOWHERE, "cannot load the plug-in: %s",
                         load_error(explicit_path));

    const lb_backend *backend = dlsym(library, "lb_plugin");
    if (!backend) {
        dlclose(library);
        return LB_REFUSE(message, LB_NOWHERE,
                         "no descriptor: a plug-in exports `lb_plugin`, which "
                         "`LB_BACKEND = {...};` defines");
    }
    lb_status status = lb_backend_add(backend, message);
    if (status != LB_OK) dlclose(library);
    return status;
}
