// A caller in C++. It prints the sum of a field, and then why a grid of no axes is refused.
#include <stencil/stencil.h>

#include <array>
#include <iostream>
#include <memory>
#include <stdexcept>

namespace
{

void check(stencil_status status)
{
    if (status != STENCIL_OK) {
        throw std::runtime_error(stencil_last_error());
    }
}

// Calls a constructor, and gives its handle an owner.
template <typename Handle, typename Create, typename... Arguments>
std::unique_ptr<Handle, void (*)(Handle *)> make(Create create, void (*destroy)(Handle *),
                                                 Arguments... arguments)
{
    Handle *handle = nullptr;
    check(create(arguments..., &handle));
    return {handle, destroy};
}

} // namespace

int main()
try {
    const std::array<int64_t, 2> size{{33, 25}};
    const auto context = make(stencil_context_create, stencil_context_destroy, nullptr);
    const auto grid =
        make(stencil_grid_create, stencil_grid_destroy, context.get(), 2, size.data(), nullptr);
    const auto field =
        make(stencil_field_create, stencil_field_destroy, grid.get(), STENCIL_F32, 1, STENCIL_SOA);

    double sum = 0;
    check(stencil_field_fill(field.get(), 0, 2));
    check(stencil_field_reduce(field.get(), 0, STENCIL_REDUCE_SUM, &sum));
    std::cout << sum << '\n';
    make(stencil_grid_create, stencil_grid_destroy, context.get(), 0, size.data(), nullptr);
} catch (const std::runtime_error &refusal) {
    std::cout << refusal.what() << '\n';
}
