# Shows Doxygen the namespaces as users see them, without those of the instruction sets.
s/::inline FOOTING_ISA \{/ {/
s/^inline namespace FOOTING_ISA \{/extern "C++" {/
