#include "core/message.h"

#include <stdarg.h>
#include <stdio.h>

void lb_message_write(lb_message *message, lb_place place, const char *format, ...) {
    message->line = place.line;
    message->column = place.column;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message->text, sizeof message->text, format, arguments);
    va_end(arguments);
}
