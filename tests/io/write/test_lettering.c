/* What the ticks say, and what the font draws. */
#include "support/check.h"
#include "support/random.h"

#include "io/write/picture/axis.h"
#include "io/write/picture/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { TEXT_SIZE = 14, SHEET_WIDTH = 120, SHEET_HEIGHT = 40, LEFT = 10 };

static sio_ticks ticks;

static void choose(stencil_scale scale, double from, double to, double length)
{
    const sio_axis axis = sio_axis_between(scale, sio_project(scale, from), sio_project(scale, to));
    sio_choose_ticks(&axis, length, true, TEXT_SIZE, &ticks);
}

static const char *labels(stencil_scale scale, double from, double to, double length)
{
    static char joined[1024];
    choose(scale, from, to, length);
    int used = 0;
    for (int i = 0; i < ticks.count; i++) {
        if (ticks.label[i].text[0]) {
            used += snprintf(joined + used, sizeof joined - (size_t)used, "%s%s", used ? " " : "",
                             ticks.label[i].text);
        }
    }
    return used ? joined : "";
}

static void numbers_are_round(void **state)
{
    (void)state;
    const stencil_scale linear = STENCIL_SCALE_LINEAR;
    assert_string_equal(labels(linear, 0, 1, 500), "0 0.2 0.4 0.6 0.8 1.0");
    assert_string_equal(labels(linear, -0.13, 0.31, 400), "−0.1 0 0.1 0.2 0.3");
    assert_string_equal(labels(linear, 3000, 0, 300), "0 1000 2000 3000");
    assert_exactly(ticks.fraction[0], 1);
    assert_string_equal(labels(linear, -1e-6, 2e-6, 300), "−10⁻⁶ 0 10⁻⁶ 2×10⁻⁶");
}

static void degrees_name_their_hemisphere(void **state)
{
    (void)state;
    const stencil_scale longitude = STENCIL_SCALE_LONGITUDE;
    assert_string_equal(labels(longitude, -100, -66, 300), "100°W 90°W 80°W 70°W");
    assert_string_equal(labels(longitude, 260, 294, 300), "100°W 90°W 80°W 70°W");
    assert_string_equal(labels(longitude, 120, 240, 400), "120°E 150°E 180° 150°W 120°W");
    assert_string_equal(labels(longitude, -0.5, 0.5, 200), "0.5°W 0° 0.5°E");
    assert_string_equal(labels(STENCIL_SCALE_LATITUDE, -20, 20, 200), "15°S 0° 15°N");
}

static void mercator_latitudes_spread_out(void **state)
{
    (void)state;
    assert_string_equal(labels(STENCIL_SCALE_MERCATOR, 0, 60, 200), "0° 30°N 60°N");
    /* ln tan(45 + 30/2) = ln sqrt 3, and ln tan(45 + 60/2) = ln(2 + sqrt 3). */
    assert_near(ticks.fraction[1], log(sqrt(3)) / log(2 + sqrt(3)), 1e-12);
}

static void logarithmic_ticks_suit_the_span(void **state)
{
    (void)state;
    const stencil_scale scale = STENCIL_SCALE_LOG;
    assert_string_equal(labels(scale, 1e-12, 1, 600), "10⁻¹² 10⁻¹⁰ 10⁻⁸ 10⁻⁶ 10⁻⁴ 10⁻² 10⁰");
    assert_string_equal(labels(scale, 0.02, 2, 800), "0.02 0.05 0.1 0.2 0.5 1 2");
    assert_string_equal(labels(scale, 2, 5, 300), "2 3 4 5");
}

static void labels_never_collide_or_repeat(void **state)
{
    (void)state;
    uint64_t seed = 7;
    for (int trial = 0; trial < 1000; trial++) {
        const double from = pow(10, random_uniform(&seed, -250, 250));
        const double to = from * (1 + pow(10, random_uniform(&seed, -14, 20)));
        const double length = random_uniform(&seed, 700, 3000);
        choose(trial % 2 ? STENCIL_SCALE_LOG : STENCIL_SCALE_LINEAR, from, to, length);
        assert_true(ticks.count >= 1);
        for (int i = 1; i < ticks.count && ticks.label[i].text[0]; i++) {
            assert_string_not_equal(ticks.label[i].text, ticks.label[i - 1].text);
            assert_true((ticks.fraction[i] - ticks.fraction[i - 1]) * length > ticks.widest);
        }
    }
}

typedef struct sheet {
    uint8_t red[SHEET_HEIGHT][SHEET_WIDTH];
    sio_rect ink;
} sheet;

static sheet draw(const char *text, double room)
{
    sio_canvas canvas;
    assert_ok(sio_canvas_init(&canvas, SHEET_WIDTH, SHEET_HEIGHT));
    sio_draw_text(&canvas, text, (sio_point){LEFT, SHEET_HEIGHT / 2.0},
                  (sio_text_style){.size = TEXT_SIZE, .room = room});
    sheet drawn = {.ink = {SHEET_WIDTH, SHEET_HEIGHT, 0, 0}};
    for (int y = 0; y < SHEET_HEIGHT; y++) {
        for (int x = 0; x < SHEET_WIDTH; x++) {
            drawn.red[y][x] = (uint8_t)(sio_canvas_get(&canvas, x, y) >> 16);
            if (drawn.red[y][x] < 200) {
                drawn.ink = (sio_rect){fmin(drawn.ink.left, x), fmin(drawn.ink.top, y),
                                       fmax(drawn.ink.right, x + 1), fmax(drawn.ink.bottom, y + 1)};
            }
        }
    }
    sio_canvas_free(&canvas);
    return drawn;
}

static bool look_alike(const char *a, const char *b)
{
    const sheet first = draw(a, 0);
    const sheet second = draw(b, 0);
    return memcmp(first.red, second.red, sizeof first.red) == 0;
}

static void every_character_has_a_glyph_of_its_own(void **state)
{
    (void)state;
    static sheet sheets['~' + 1];
    for (int code = '!'; code <= '~'; code++) {
        const char text[] = {(char)code, '\0'};
        sheets[code] = draw(text, 0);
        const sio_rect ink = sheets[code].ink;
        assert_true(ink.left < ink.right);
        assert_true(ink.left >= LEFT - 1 &&
                    ink.right <= LEFT + sio_text_width(text, TEXT_SIZE) + 1);
        for (int other = '!'; other < code; other++) {
            assert_true(memcmp(sheets[code].red, sheets[other].red, sizeof sheets->red) != 0);
        }
    }
    assert_exactly(sheets['H'].ink.bottom - sheets['H'].ink.top, TEXT_SIZE);
}

static void other_characters_fall_back(void **state)
{
    (void)state;
    assert_true(look_alike("ÁçñøüÿŁšŽ", "AcnouyLsZ"));
    assert_true(look_alike("e\xcc\x81", "e"));
    assert_true(look_alike("日🌊", "??"));
    assert_true(look_alike("\xff\x80z\xe2\x88", "??z?"));
    assert_false(look_alike("°", "?"));
}

static void long_text_keeps_within_its_room(void **state)
{
    (void)state;
    assert_in_range(draw("A title that goes on and on", 80).ink.right, LEFT + 65, LEFT + 80);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_round),
        cmocka_unit_test(degrees_name_their_hemisphere),
        cmocka_unit_test(mercator_latitudes_spread_out),
        cmocka_unit_test(logarithmic_ticks_suit_the_span),
        cmocka_unit_test(labels_never_collide_or_repeat),
        cmocka_unit_test(every_character_has_a_glyph_of_its_own),
        cmocka_unit_test(other_characters_fall_back),
        cmocka_unit_test(long_text_keeps_within_its_room),
    };
    return run_tap(tests, NULL, NULL);
}
