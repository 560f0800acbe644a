// Whether a prototype that gfortran printed passes what the header's declaration expects.
#include <cstdint>
#include <type_traits>

// Stands in for type(c_ptr) and type(c_funptr). A pointer to a pointer is one passed by reference.
struct any_pointer {};

template <class Fortran, class C> constexpr bool agrees()
{
    if constexpr (std::is_same_v<Fortran, any_pointer>) {
        return std::is_pointer_v<C> && !std::is_pointer_v<std::remove_pointer_t<C>>;
    } else if constexpr (std::is_pointer_v<Fortran> && std::is_pointer_v<C>) {
        using FortranTarget = std::remove_pointer_t<Fortran>;
        using CTarget = std::remove_pointer_t<C>;
        return std::is_const_v<FortranTarget> == std::is_const_v<CTarget> &&
               agrees<std::remove_const_t<FortranTarget>, std::remove_const_t<CTarget>>();
    } else if constexpr (std::is_enum_v<C>) {
        return std::is_same_v<Fortran, int> && sizeof(C) == sizeof(int);
    } else if constexpr (std::is_same_v<C, std::int64_t> || std::is_same_v<C, std::uint64_t>) {
        return std::is_integral_v<Fortran> && sizeof(Fortran) == sizeof(C);
    } else {
        return std::is_same_v<Fortran, C>;
    }
}

template <class FortranResult, class... Fortran, class CResult, class... C>
constexpr bool agree(FortranResult (*)(Fortran...), CResult (*)(C...))
{
    return agrees<FortranResult, CResult>() && (agrees<Fortran, C>() && ...);
}
