#include "json.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

__attribute__((format(printf, 2, 3))) static void emit(struct json *json, const char *format, ...)
{
    if (json->stream) {
        va_list arguments;
        va_start(arguments, format);
        (void)vfprintf(json->stream, format, arguments);
        va_end(arguments);
    }
}

/* The bytes in the UTF-8 character at `text`, or 0 if it is malformed (RFC 3629, section 4). */
static int character_length(const unsigned char *text)
{
    const unsigned lead = text[0];
    if (lead < 0x80) {
        return 1;
    }
    const bool overlong =
        lead < 0xC2 || (lead == 0xE0 && text[1] < 0xA0) || (lead == 0xF0 && text[1] < 0x90);
    const bool surrogate = lead == 0xED && text[1] > 0x9F;
    const bool too_high = lead > 0xF4 || (lead == 0xF4 && text[1] > 0x8F);
    if (overlong || surrogate || too_high) {
        return 0;
    }
    const int length = 2 + (lead >= 0xE0) + (lead >= 0xF0);
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80) {
            return 0;
        }
    }
    return length;
}

static void emit_quoted(struct json *json, const char *text)
{
    emit(json, "\"");
    while (*text) {
        const unsigned char byte = (unsigned char)*text;
        const int length = character_length((const unsigned char *)text);
        if (length == 0) {
            emit(json, "\\ufffd");
        } else if (byte < 0x20) {
            emit(json, "\\u%04x", byte);
        } else {
            emit(json, "%s%.*s", byte == '"' || byte == '\\' ? "\\" : "", length, text);
        }
        text += length ? length : 1;
    }
    emit(json, "\"");
}

static void begin_value(struct json *json, const char *key)
{
    if (json->depth > 0) {
        emit(json, "%s\n%*s", json->after_value ? "," : "", 2 * json->depth, "");
    }
    if (key) {
        emit_quoted(json, key);
        emit(json, ": ");
    }
    json->after_value = true;
}

static void begin_container(struct json *json, const char *key, char bracket)
{
    begin_value(json, key);
    emit(json, "%c", bracket);
    json->depth++;
    json->after_value = false;
}

static void end_container(struct json *json, char bracket)
{
    json->depth--;
    if (json->after_value) {
        emit(json, "\n%*s", 2 * json->depth, "");
    }
    emit(json, "%c%s", bracket, json->depth == 0 ? "\n" : "");
    json->after_value = true;
}

void json_begin_object(struct json *json, const char *key)
{
    begin_container(json, key, '{');
}

void json_end_object(struct json *json)
{
    end_container(json, '}');
}

void json_begin_array(struct json *json, const char *key)
{
    begin_container(json, key, '[');
}

void json_end_array(struct json *json)
{
    end_container(json, ']');
}

void json_string(struct json *json, const char *key, const char *value)
{
    begin_value(json, key);
    if (value) {
        emit_quoted(json, value);
    } else {
        emit(json, "null");
    }
}

void json_real(struct json *json, const char *key, double value)
{
    char text[32] = "null";
    for (int digits = DBL_DIG; isfinite(value) && digits <= DBL_DECIMAL_DIG; digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value) {
            break;
        }
    }
    begin_value(json, key);
    emit(json, "%s", text);
}

void json_integer(struct json *json, const char *key, int64_t value)
{
    begin_value(json, key);
    emit(json, "%" PRId64, value);
}

void json_bool(struct json *json, const char *key, bool value)
{
    begin_value(json, key);
    emit(json, "%s", value ? "true" : "false");
}

void json_reals(struct json *json, const char *key, int count, const double *values)
{
    json_begin_array(json, key);
    for (int i = 0; i < count; i++) {
        json_real(json, NULL, values[i]);
    }
    json_end_array(json);
}
