package cli

import (
	"context"
	"fmt"
	"net"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/internal/workbench"
)

// The usual port stays the same, since a browser keeps a student's answers for one address, and a link names it.
const loopback, usualPort = "127.0.0.1", "8471"

var serveCommand = command{
	name:    "serve",
	summary: "open the workbench: change a job in the browser, and watch its checkpoints",
	help: `
Serves the workbench, and prints its address. There you pick a scenario or drop in a file, change
the job with controls or as YAML, and see the figures, the replay and the advice follow. The labs
run there too. It reads and writes no file, and fetches nothing. Ctrl-C stops it.`,
	examples: []string{"ckptsim serve", "ckptsim serve --listen 127.0.0.1:8080"},
	setup: func(flags *pflag.FlagSet) action {
		address := flags.String("listen", "", "listen on `ADDRESS`, as HOST:PORT or PORT (default "+loopback+":"+usualPort+", or else a free port)")
		detail := detailFlag(flags)
		return func(ctx context.Context, env *env, _ string) error {
			return serve(ctx, env, *address, &workbench.Bench{Policies: env.policies, Detail: *detail})
		}
	},
}

func serve(ctx context.Context, env *env, address string, bench *workbench.Bench) error {
	host, port, err := splitAddress(address)
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(host, port))
	if err != nil && address == "" {
		env.note("Port %s is taken. The browser keeps answers to labs for each port, so those given there are not shown here.", usualPort)
		listener, err = new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(host, "0"))
	}
	if err != nil {
		return usagef("--listen: %w; choose another address, or leave the flag out for a free port", err)
	}
	defer listener.Close()
	bound := listener.Addr().(*net.TCPAddr)
	site := workbench.Site{Name: host, Public: !bound.IP.IsLoopback()}
	if bound.IP.IsUnspecified() {
		host = loopback
	}
	fmt.Fprintf(env.stdout, "http://%s/\n", net.JoinHostPort(host, strconv.Itoa(bound.Port)))
	env.note("Open that address in a browser. Ctrl-C stops the workbench.")
	if site.Public {
		env.warn("other machines can reach the workbench, and it asks for no password")
	}
	if err := workbench.Serve(ctx, listener, site, bench); err != nil {
		return err
	}
	return ctx.Err()
}

// splitAddress takes a bare port to be on loopback. An address such as :8080 is on every interface, as is usual.
func splitAddress(address string) (host, port string, err error) {
	if address == "" {
		return loopback, usualPort, nil
	}
	if _, err := strconv.Atoi(address); err == nil {
		return loopback, address, nil
	}
	if host, port, err = net.SplitHostPort(address); err != nil {
		return "", "", usagef("--listen: %s is no address; write HOST:PORT, such as %s:8080", units.Quote(address), loopback)
	}
	return host, port, nil
}
