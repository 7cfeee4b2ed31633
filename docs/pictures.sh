#!/usr/bin/env bash
# Makes the pictures in docs/images from the real window: xvfb-run -s '-screen 0 1280x720x24' docs/pictures.sh QGRID
# It needs xdotool and ImageMagick.
set -euo pipefail
qgrid=$(realpath "$1")
images=$(realpath "$(dirname "$0")/images")
work=$(mktemp -d)
trap 'jobs -p | xargs -r kill; rm -r "$work"' EXIT
cd "$work"
export XDG_CONFIG_HOME=$work

open() {
    jobs -p | xargs -r kill
    wait
    "$qgrid" "$@" &
    sleep 3
    xdotool mousemove 1279 719 search --onlyvisible --name qgrid windowfocus --sync
}
keys() { xdotool key --delay 150 "$@"; sleep 1; }
take() { import -window root png:- | convert - +dither -colors 255 -strip "$images/$1.png"; }

open --lesson first-update
keys Next Next Next
xdotool type -- -10
keys Return
take lesson

open --paused --alpha 0.5 --seed 3
keys e e e e e e
for frame in $(seq 10 57); do
    if ((frame % 12 == 9)); then xdotool key e e e e sleep 0.5; else xdotool key n sleep 0.5; fi
    import -window root "frame-$frame.png"
done
convert -delay 45 frame-*.png +dither -layers OptimizeFrame -layers OptimizeTransparency "$images/window.gif"

"$qgrid" compare cliff --algorithm q-learning,sarsa,expected-sarsa --runs 500 --plot plot.png
convert plot.png -resize 50% -colors 255 -strip "$images/cliff-returns.png"

"$qgrid" solve key-and-door --picture board.png --picture-width 700
convert board.png -colors 255 -strip "$images/picture.png"
