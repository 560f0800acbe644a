"""The headers keep the conventions that stencil.h states, and those that the bindings rely on."""

import itertools
import re
import unittest
from collections import Counter

from generate import HEADERS
from headers import (
    ApiError,
    Callback,
    Constants,
    Function,
    Handle,
    Signature,
    declared,
    parse_header,
    read_headers,
)
from optional import MAY_BE_NULL

API = read_headers(HEADERS)
FUNCTIONS = declared(Function, API)
HANDLES = {each.name for each in declared(Handle, API)}
GROUPS = [group for header in API for group in header.groups]
CONSTANTS = [name for each in declared(Constants, API) for name in each.values]
METHODS = {
    each.name.removesuffix("_create")
    for each in FUNCTIONS
    if each.name.endswith("_create") and each.parameters[-1].type == "stencil_solver"
}


def can_fail(function):
    return function.result.type == "stencil_status"


def is_output(value):
    if value.type in HANDLES:
        return value.form == "**"
    return value.form in ("*", "[]") and not value.is_const and value.name != "user"


def is_array(value):
    return value.form.endswith("[]") or value.name == "data"


def subject_of(function):
    """The handle type that a function is named after, if any."""
    prefix = "_".join(function.name.split("_")[:2])
    return "stencil_solver" if prefix in METHODS else prefix if prefix in HANDLES else None


class Conventions(unittest.TestCase):
    def assert_all(self, holds, declarations=FUNCTIONS):
        self.assertTrue(declarations)
        self.assertEqual([each.name for each in declarations if not holds(each)], [])

    def test_the_reader_refuses_what_cannot_be_kept_stable(self):
        for text in [
            "typedef struct stencil_box { int x; } stencil_box;",
            "STENCIL_API extern int stencil_verbose;",
            "STENCIL_API int stencil_print(const char *format, ...);",
            "enum stencil_sign { STENCIL_MINUS = 0, STENCIL_PLUS };",
            "int stencil_hidden(void);",
        ]:
            with self.subTest(text), self.assertRaises(ApiError):
                parse_header("bad", f"/* Bad. */\n\n{text}\n")

    def test_every_declaration_has_a_description(self):
        self.assertEqual([g.declarations[0].name for g in GROUPS if not g.comment], [])

    def test_names_have_the_prefix_and_suit_fortran(self):
        lower = [*HANDLES, *(each.name for each in declared(Signature, API))]
        wrong = [name for name in lower if not re.fullmatch(r"stencil_[a-z0-9_]{1,55}", name)]
        wrong += [name for name in CONSTANTS if not re.fullmatch(r"STENCIL_[A-Z0-9_]{1,55}", name)]
        self.assertEqual(wrong, [])
        uses = Counter(name.lower() for name in lower + CONSTANTS)
        self.assertEqual([name for name, times in uses.items() if times > 1], [])

    def test_an_enum_has_no_value_twice(self):
        enums = [each for each in declared(Constants, API) if each.name != "stencil_shots_limit"]
        self.assert_all(lambda enum: len(set(enum.values.values())) == len(enum.values), enums)

    def test_a_function_takes_what_it_is_named_after_first_or_makes_it_last(self):
        def holds(function):
            first, last = function.parameters[0], function.parameters[-1]
            return (last if last.form == "**" else first).type == subject_of(function)

        named = [each for each in FUNCTIONS if subject_of(each)]
        others = {
            "stencil_checkpoint_write",
            "stencil_device_get_count",
            "stencil_solver_get_field",
        }
        self.assert_all(holds, [each for each in named if each.name not in others])

    def test_only_a_call_that_can_fail_has_outputs_and_they_come_last(self):
        def holds(function):
            outputs = [is_output(each) for each in function.parameters]
            return outputs == sorted(outputs) and (can_fail(function) or not any(outputs))

        self.assert_all(holds)

    def test_get_and_set_can_fail(self):
        self.assert_all(can_fail, [each for each in FUNCTIONS if re.search("_[gs]et_", each.name)])

    def test_an_array_follows_its_length(self):
        def holds(function):
            pairs = itertools.pairwise(function.parameters)
            return any(a.name in ("count", "bytes") and is_array(b) for a, b in pairs)

        def has_length(function):
            names = {each.name for each in function.parameters}
            return names & {"count", "data"} and any(map(is_array, function.parameters))

        self.assert_all(holds, list(filter(has_length, FUNCTIONS)))

    def test_a_callback_comes_with_user_which_is_last(self):
        callbacks = declared(Callback, API)
        names = {each.name for each in callbacks}
        takers = [f for f in FUNCTIONS if names & {each.type for each in f.parameters}]
        self.assert_all(lambda each: each.parameters[-1].name == "user", callbacks + takers)

    def test_each_handle_has_either_a_destroy_or_a_close_which_can_fail(self):
        results = {each.name: each.result.type for each in FUNCTIONS}

        def holds(handle):
            found = [results.get(f"{handle.name}_{verb}") for verb in ("destroy", "close")]
            return found in (["void", None], [None, "stencil_status"])

        self.assert_all(holds, declared(Handle, API))

    def test_what_may_be_null_is_optional_in_fortran(self):
        said = {
            each.name
            for group in GROUPS
            for each in group.declarations
            if isinstance(each, Function) and can_fail(each)
            if re.search(r"(?<!Closing )\bNULL\b", group.comment)
        }
        # Its arrays may be left out because there may be none.
        self.assertEqual(said, set(MAY_BE_NULL) - {"stencil_checkpoint_write"})
