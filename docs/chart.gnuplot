# Draws the first table of performance.md: gnuplot docs/chart.gnuplot, from the root.
set terminal pngcairo noenhanced size 900, 950 font "sans,11"
set output "docs/images/speed.png"
set datafile separator "|"
rows = "< sed -n '/^## Summary/,/^## Method/p' docs/performance.md | grep -E '[|] [0-9.]+ [|]' | tr -d '\\140'"
set title "Speed beside the peer. Left of 1 is a loss."
set logscale x
set xrange [0.1:100]
set yrange [] reverse
set offsets 0, 0, 0.6, 0.6
set grid xtics
set ytics scale 0
set key top right
set arrow from 1, graph 0 to 1, graph 1 nohead front
set style fill solid noborder
plot rows using 4:0:(1):4:($0 - 0.33):($0 + 0.33):($4 < 1 ? 0xD55E00 : 0x0072B2):ytic(2) with boxxyerror lc rgb variable notitle, \
     rows using ($4 < 1 ? 1 : $4):0:(sprintf("%g", $4)) with labels left offset 0.5, 0 notitle
