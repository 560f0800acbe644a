#include "glyphs.h"

#include <stddef.h>
#include <stdint.h>

typedef struct outline {
    int advance;
    const char *path;
} outline;

/* The few signs beyond ASCII take the places of control characters. */
enum { NOTHING, DEGREE, MINUS, TIMES, PLUS_MINUS, MICRO, MIDDLE_DOT };

static const outline outlines[127] = {
    [NOTHING] = {0, ""},
    [DEGREE] = {42, "M21 71h33 59v21 47h9 59v21 71"},
    [MINUS] = {60, "M10 32L50 32"},
    [TIMES] = {60, "M15 17L45 47M15 47L45 17"},
    [PLUS_MINUS] = {62, "M10 39L52 39M31 58L31 20M10 2L52 2"},
    [MICRO] = {62, "M12 50L12 -20M12 18v29 -1h50 22M50 50L50 0"},
    [MIDDLE_DOT] = {28, "D14 32"},
    [' '] = {29, ""},
    ['!'] = {28, "M14 70L14 22D14 1"},
    ['"'] = {40, "M12 72L12 52M28 72L28 52"},
    ['#'] = {66, "M27 69L17 1M50 69L40 1M11 48L59 48M7 22L55 22"},
    ['$'] = {62,
             "M51 57C48 64 41 68 31 68h12 52C12 31 52 41 52 18v31 2C20 2 13 6 10 14M31 79L31 -9"},
    ['%'] = {88, "M21 71h34 55v21 39h8 55v21 71M67 31h80 15v67 -1h54 15v67 31M65 70L23 0"},
    ['&'] =
        {72,
         "M65 0L23 46C13 58 19 71 31 71C46 71 49 54 34 44L20 34C0 20 9 -1 28 -1C46 -1 58 14 60 33"},
    ['\''] = {24, "M12 72L12 52"},
    ['('] = {36, "M28 76C8 52 8 9 28 -15"},
    [')'] = {36, "M8 76C28 52 28 9 8 -15"},
    ['*'] = {48, "M24 72L24 38M9 64L39 46M9 46L39 64"},
    ['+'] = {62, "M10 32L52 32M31 53L31 11"},
    [','] = {28, "D14 2M16 1C16 -6 14 -11 10 -15"},
    ['-'] = {42, "M9 28L33 28"},
    ['.'] = {28, "D14 1"},
    ['/'] = {42, "M36 74L6 -8"},
    ['0'] = {62, "M31 71h53 35v31 -1h9 35v31 71"},
    ['1'] = {62, "M16 56L36 70L36 0"},
    ['2'] = {62, "M11 56C13 66 21 71 31 71h50 53C50 37 30 24 11 0L52 0"},
    ['3'] = {62, "M12 59C15 67 22 71 31 71h49 55v27 38h52 19v31 -1C20 -1 13 4 10 12"},
    ['4'] = {62, "M43 0L43 70L7 19L56 19"},
    ['5'] = {62, "M49 70L16 70L13 37C18 42 24 45 31 45h52 22v30 -1C20 -1 13 4 10 11"},
    ['6'] = {62, "M49 63C46 68 40 71 33 71h10 32v32 -1h53 21v32 44C21 44 12 37 10 27"},
    ['7'] = {62, "M10 70L52 70C38 50 28 27 24 0"},
    ['8'] = {62, "M31 71h49 55v31 38h13 55v31 71M31 38h53 18v31 -1h9 18v31 38"},
    ['9'] = {62, "M13 7C16 2 22 -1 29 -1h52 38v30 71h9 49v30 26C41 26 50 33 52 43"},
    [':'] = {28, "D14 1D14 46"},
    [';'] = {28, "D14 46D14 2M16 1C16 -6 14 -11 10 -15"},
    ['<'] = {60, "M50 53L10 32L50 11"},
    ['='] = {62, "M11 43L51 43M11 21L51 21"},
    ['>'] = {60, "M10 53L50 32L10 11"},
    ['?'] = {54, "M9 58C11 66 18 71 27 71h45 55C45 39 26 40 26 22D26 1"},
    ['@'] = {98, "M63 30v48 48h33 29v47 11h63 30M64 47L63 21v74 10h89 35v50 70h9 29v48 -12L62 -11"},
    ['A'] = {70, "M7 0L35 70L63 0M16 21L54 21"},
    ['B'] = {68, "M13 37L37 37h56 54v37 70L13 70L13 0L38 0h59 19v37 37"},
    ['C'] = {73, "M65 56C61 65 52 71 40 71h9 35v40 -1C52 -1 61 5 65 14"},
    ['D'] = {74, "M13 0L13 70L33 70h65 35v33 0L13 0"},
    ['E'] = {62, "M54 70L13 70L13 0L54 0M13 37L50 37"},
    ['F'] = {59, "M53 70L13 70L13 0M13 36L49 36"},
    ['G'] = {77, "M65 57C61 66 52 71 40 71h9 35v40 -1h67 27L67 33L43 33"},
    ['H'] = {76, "M13 0L13 70M63 0L63 70M13 37L63 37"},
    ['I'] = {28, "M14 0L14 70"},
    ['J'] = {53, "M40 70L40 18v23 -1C14 -1 8 4 6 13"},
    ['K'] = {67, "M13 0L13 70M58 70L13 25M29 41L61 0"},
    ['L'] = {57, "M13 70L13 0L52 0"},
    ['M'] = {90, "M13 0L13 70L45 3L77 70L77 0"},
    ['N'] = {76, "M13 0L13 70L63 0L63 70"},
    ['O'] = {80, "M40 71h71 35v40 -1h9 35v40 71"},
    ['P'] = {65, "M13 0L13 70L36 70h58 50v36 29L13 29"},
    ['Q'] = {80, "M40 71h71 35v40 -1h9 35v40 71M47 17L69 -7"},
    ['R'] = {67, "M13 0L13 70L36 70h57 51v36 32L13 32M38 32L59 0"},
    ['S'] = {65, "M54 59C51 67 43 71 33 71h12 53C12 30 56 43 56 18v33 -1C21 -1 12 4 9 13"},
    ['T'] = {62, "M6 70L56 70M31 70L31 0"},
    ['U'] = {75, "M13 70L13 24v37 -1h62 24L62 70"},
    ['V'] = {68, "M7 70L34 0L61 70"},
    ['W'] = {98, "M7 70L27 0L49 68L71 0L91 70"},
    ['X'] = {66, "M9 70L58 0M57 70L8 0"},
    ['Y'] = {64, "M6 70L32 30L58 70M32 30L32 0"},
    ['Z'] = {66, "M11 70L56 70L9 0L57 0"},
    ['['] = {36, "M29 76L14 76L14 -15L29 -15"},
    ['\\'] = {42, "M6 74L36 -8"},
    [']'] = {36, "M7 76L22 76L22 -15L7 -15"},
    ['^'] = {54, "M10 42L27 70L44 42"},
    ['_'] = {52, "M4 -12L48 -12"},
    ['`'] = {32, "M10 75L21 62"},
    ['a'] =
        {59,
         "M13 43C16 48 22 51 30 51h47 35L47 0M47 29L29 27C16 26 9 22 9 13v24 -1C36 -1 47 6 47 18"},
    ['b'] = {63, "M12 74L12 0M12 25v33 51h54 25v33 -1h12 25"},
    ['c'] = {55, "M48 42C45 48 39 51 31 51h9 25v31 -1C39 -1 45 2 48 8"},
    ['d'] = {63, "M51 74L51 0M51 25v30 51h9 25v30 -1h51 25"},
    ['e'] = {59, "M9 26L51 26v30 51h9 25v31 -1C39 -1 45 2 49 7"},
    ['f'] = {37, "M34 74L29 74h16 61L16 0M5 50L32 50"},
    ['g'] = {63, "M51 50L51 0v30 -21C22 -21 16 -19 12 -14M51 26v30 51h9 26v30 1h51 26"},
    ['h'] = {62, "M12 74L12 0M12 29v33 51h50 33L50 0"},
    ['i'] = {25, "M12 50L12 0D12 71"},
    ['j'] = {26, "M14 50L14 -9v3 -20L1 -20D14 71"},
    ['k'] = {55, "M12 74L12 0M46 50L12 18M25 30L49 0"},
    ['l'] = {28, "M12 74L12 10v21 0L22 0"},
    ['m'] = {92, "M12 50L12 0M12 31v30 51h46 34L46 0M46 31v64 51h80 34L80 0"},
    ['n'] = {62, "M12 50L12 0M12 29v33 51h50 33L50 0"},
    ['o'] = {62, "M31 51h53 25v31 -1h9 25v31 51"},
    ['p'] = {63, "M12 50L12 -20M12 25v33 51h54 25v33 -1h12 25"},
    ['q'] = {63, "M51 50L51 -20M51 25v30 51h9 25v30 -1h51 25"},
    ['r'] = {40, "M12 50L12 0M12 28v35 51"},
    ['s'] = {53, "M43 43C40 48 35 51 27 51h10 38C10 22 44 30 44 12v27 -1C18 -1 12 2 9 8"},
    ['t'] = {40, "M16 65L16 12v28 0L33 0M5 50L33 50"},
    ['u'] = {62, "M50 50L50 0M50 21v29 -1h12 17L12 50"},
    ['v'] = {54, "M7 50L27 0L47 50"},
    ['w'] = {80, "M7 50L23 0L40 49L57 0L73 50"},
    ['x'] = {54, "M9 50L46 0M45 50L8 0"},
    ['y'] = {54, "M7 50L28 0M47 50L24 -9C21 -17 17 -21 9 -20"},
    ['z'] = {54, "M10 50L44 50L9 0L45 0"},
    ['{'] = {40, "M33 76h20 63L20 44v8 31h20 18L20 -2v33 -15"},
    ['|'] = {30, "M15 76L15 -16"},
    ['}'] = {40, "M7 76h20 63L20 44v32 31h20 18L20 -2v7 -15"},
    ['~'] = {62, "M9 28C20 52 42 12 53 36"},
};

/* The base letters of U+00C0 to U+017F: Latin-1's letters and Latin Extended-A. */
static const char base_letters[] = "AAAAAAACEEEEIIIIDNOOOOOxOUUUUYPs"
                                   "aaaaaaaceeeeiiiidnooooo/ouuuuypy"
                                   "AaAaAaCcCcCcCcDdDdEeEeEeEeEeGgGg"
                                   "GgGgHhHhIiIiIiIiIiIiJjKkkLlLlLlL"
                                   "lLlNnNnNnnNnOoOoOoOoRrRrRrSsSsSs"
                                   "SsTtTtTtUuUuUuUuUuUuWwYyYZzZzZzs";
_Static_assert(sizeof base_letters == 0x180 - 0xc0 + 1, "a letter for each character");

static const struct substitute {
    uint32_t character;
    char outline;
    bool is_raised;
} substitutes[] = {
    {0x00a0, ' ', false},        {0x00b0, DEGREE, false}, {0x00b1, PLUS_MINUS, false},
    {0x00b2, '2', true},         {0x00b3, '3', true},     {0x00b5, MICRO, false},
    {0x00b7, MIDDLE_DOT, false}, {0x00b9, '1', true},     {0x00d7, TIMES, false},
    {0x0218, 'S', false},        {0x0219, 's', false},    {0x021a, 'T', false},
    {0x021b, 't', false},        {0x02bb, '\'', false},   {0x03bc, MICRO, false},
    {0x2013, MINUS, false},      {0x2014, MINUS, false},  {0x2018, '\'', false},
    {0x2019, '\'', false},       {0x201c, '"', false},    {0x201d, '"', false},
    {0x2032, '\'', false},       {0x2033, '"', false},    {0x2070, '0', true},
    {0x2074, '4', true},         {0x2075, '5', true},     {0x2076, '6', true},
    {0x2077, '7', true},         {0x2078, '8', true},     {0x2079, '9', true},
    {0x207b, MINUS, true},       {0x2212, MINUS, false},
};

/* Malformed UTF-8 gives a question mark. */
static uint32_t next_character(const char **text)
{
    const unsigned char lead = (unsigned char)*(*text)++;
    if (lead < 0xc2 || lead > 0xf4) {
        return lead < 0x80 ? lead : '?';
    }
    const int followers = 1 + (lead >= 0xe0) + (lead >= 0xf0);
    uint32_t character = lead & (0x3fU >> followers);
    for (int i = 0; i < followers; i++) {
        const unsigned char byte = (unsigned char)**text;
        if ((byte & 0xc0) != 0x80) {
            return '?';
        }
        character = character << 6 | (byte & 0x3fU);
        ++*text;
    }
    return character;
}

static struct substitute substitute_for(uint32_t character)
{
    for (size_t i = 0; i < sizeof substitutes / sizeof *substitutes; i++) {
        if (substitutes[i].character == character) {
            return substitutes[i];
        }
    }
    struct substitute found = {character, '?', false};
    if (character < ' ') {
        found.outline = ' ';
    } else if (character <= '~') {
        found.outline = (char)character;
    } else if (character >= 0xc0 && character < 0x180) {
        found.outline = base_letters[character - 0xc0];
    } else if (character >= 0x300 && character < 0x370) {
        found.outline = NOTHING; /* a combining accent */
    }
    return found;
}

sio_glyph sio_next_glyph(const char **text)
{
    const struct substitute found = substitute_for(next_character(text));
    const outline *shape = &outlines[(unsigned char)found.outline];
    return (sio_glyph){shape->advance, shape->path, found.is_raised};
}
