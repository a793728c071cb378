#!/usr/bin/env bash
# Drives the viewer with a real mouse under Xvfb, and looks at the screen: viewer.sh PROGRAM
set -euo pipefail
viewer=$1
work=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null; rm -rf "$work"' EXIT
cd "$work"

# soon DESCRIPTION COMMAND...: software rendering takes its time.
soon() {
  local end=$((SECONDS + 60))
  until "${@:2}"; do
    ((SECONDS < end)) || { echo "Expected $1. The viewer said:"; cat log; exit 1; }
    sleep 0.2
  done
}
said() { tail -n 1 log | grep -Eq "$1"; }
# The pixels to the right of the panel for which a condition on r, g and b holds, as lines of "x y".
pixels() {
  import -window root -depth 8 rgb:- | od -An -v -tu1 -w3 |
    awk "{ r = \$1; g = \$2; b = \$3; x = (NR - 1) % 1280; if (x > 320 && ($1)) print x, int((NR - 1) / 1280) }"
}
shows() { (($(pixels "$1" | tee found | wc -l) > ${2:-30})); }
lacks() { ! shows "$1" 0; }
shirt='r > 2 * g && r > 2 * b && r > 70'
selected='b > 3 * r && g > 3 * r && g > 70'
marker='r > 240 && g < 40 && b > 200'
shadow='r < 130 && r > 70 && g - r < 4 && r - g < 9 && b - r < 14 && b >= r'

if env -u DISPLAY -u WAYLAND_DISPLAY "$viewer" 2>log; then exit 1; fi
said 'no display.*PNG'

Xvfb -displayfd 3 -nolisten tcp -screen 0 1280x720x24 3>display 2>/dev/null &
soon 'a display' test -s display
export DISPLAY=:$(<display) LIBGL_ALWAYS_SOFTWARE=1
printf 'v -4 0 -4\nv -4 0 4\nv 4 0 4\nv 4 0 -4\nf 1 2 3 4\n' >floor.obj
"$viewer" --level floor.obj --units 3 --height 1.8 --paused >log 2>&1 &
program=$!
soon 'units' shows "$shirt" 500
# The middle of a run of shirt that is wider than an arm.
unit=$(awk '$1 == x + 1 && $2 == y { if (++run == 24) { print $1 - 12, $2 + 6; exit } } $1 != x + 1 { run = 0 } { x = $1; y = $2 }' found)
soon 'shadows' shows "$shadow"
soon 'no selection' lacks "$selected"

xdotool mousemove $unit
soon 'a marked triangle' shows "$marker" 10
xdotool click 1
soon 'one unit selected' said 'selected 1 of 3'
soon 'that unit in colour' shows "$selected" 300
awk -v at="$unit" 'BEGIN { split(at, p) } ($1 - p[1]) ^ 2 > 150 ^ 2 { exit 1 }' found

xdotool mousemove 1200 20 click 1
soon 'a click on the sky to select none' said 'selected 0 of 3'
xdotool mousemove 1275 5 mousedown 1 mousemove 600 400 mousemove 5 715 mouseup 1
soon 'a drag to select all' said 'selected 3 of 3'
soon 'no unit left out' lacks "$shirt"
xdotool mousemove 640 400
sleep 1
xdotool click 3
soon 'an order' said 'sent 3 to \S+ 0 '

changed() { pixels "$selected" >now && ! cmp -s now before; }
for move in 'click 4' 'mousedown 3 mousemove 700 410 mousemove 760 420 mouseup 3' 'key space'; do
  pixels "$selected" >before
  xdotool $move
  soon "a change after $move" changed
done
xdotool key Escape
wait $program
