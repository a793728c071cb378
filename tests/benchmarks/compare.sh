#!/usr/bin/env bash
# Times two builds of the benchmark side by side: compare.sh FIRST SECOND [TOPIC...]
# They take turns on one core, a round each, so that both meet the same noise. For each column of
# times, it prints the first's over the second's: the rows' geometric mean, and the largest.
set -euo pipefail
out=$(mktemp -d)
trap 'rm -r "$out"' EXIT
trap '' PIPE # One of them ends first.
mkfifo "$out/first" "$out/second"
export FOOTING_TAKE_TURNS=1

taskset -c 0 "$1" "${@:3}" 4>"$out/second" 3<"$out/first" >"$out/first.md" &
{ read -rn 1 <&3 && taskset -c 0 "$2" "${@:3}"; } 3<"$out/second" 4>"$out/first" >"$out/second.md"
wait $!

printf '| Table | Column | Mean | Largest |\n| --- | --- | ---: | ---: |\n'
awk -F ' *[|] *' -v second="$out/second.md" '
  function finish(  i) {
    for (i = 3; i < columns; i++)
      if (name[i] ~ /, (ns|µs|ms)/) printf "| %s | %s | %.2f | %.2f |\n", title, name[i], exp(sum[i] / rows), most[i]
    columns = rows = 0
  }
  { getline line < second; split(line, theirs) }
  /^###/ { finish(); title = substr($0, 5) }
  !/^[|]/ || /^[|] (---|[*])/ { next }
  !columns { columns = split($0, name); delete sum; delete most; next }
  {
    rows++
    for (i = 3; i < columns; i++) {
      ratio = theirs[i] > 0 ? $i / theirs[i] : 1
      sum[i] += log(ratio)
      if (ratio > most[i]) most[i] = ratio
    }
  }
  END { finish() }' "$out/first.md"
