#!/usr/bin/env bash
# Builds the API reference, which fails on a public name with no comment.
set -euo pipefail
cd "$(dirname "$0")/../.."
mkdir -p build
doxygen docs/Doxyfile

# With these settings, Doxygen must notice such a name.
cat >build/bare.hpp <<'END'
/// Footing.
namespace footing {}
namespace footing::inline FOOTING_ISA {
void bare();
}
END
settings=$(cat docs/Doxyfile && echo 'INPUT = build/bare.hpp' && echo 'HTML_OUTPUT = bare')
complaints=$(doxygen - <<<"$settings" 2>&1 || true)
grep -q 'bare().*not documented' <<<"$complaints"
