#!/bin/sh
# A UCI engine that commits the fault named by $1 when it is asked for a move. It notes its process id, and
# that of any process that it starts, in the file `pids`.
echo $$ >>pids
while read -r command _; do
    case "$command:$1" in
    uci:unlinked) echo 'libc.so.7 is missing' >&2 && exit 1 ;;
    uci:netless) printf 'option name EvalFile type string default <empty>\nuciok\n' ;;
    setoption:netless) echo 'I will look for it later' ;;
    go:netless) echo 'there is no such net' >&2 && exit 1 ;;
    uci:*) printf 'id name mock\nuciok\n' ;;
    isready:*) echo readyok ;;
    quit:*) exit ;;
    go:crash) exit 1 ;;
    go:illegal) echo 'bestmove e2e5' ;;
    go:late) sleep 1 && echo 'bestmove e2e4' ;;
    go:flood) exec yes 'info depth 1 score cp 0 pv e2e4' ;;
    go:endless-line) exec cat /dev/zero ;;
    go:hang)
        sleep 1000 &
        echo $! >>pids
        wait
        ;;
    esac
done
