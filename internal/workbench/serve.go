//go:build !js

package workbench

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"strings"
	"time"
)

// Site says who may reach a server.
type Site struct {
	// Name is the host that the user asked to listen on, if that was a name.
	Name string
	// Public says that it listens on more than loopback.
	Public bool
}

// Serve answers on a listener until ctx ends.
func Serve(ctx context.Context, listener net.Listener, site Site, bench *Bench) error {
	handler, err := site.handler(bench)
	if err != nil {
		return err
	}
	const transfer = 30 * time.Second // the time that a request or a reply may take on its way
	server := &http.Server{
		Handler: handler, MaxHeaderBytes: 64 << 10,
		ReadHeaderTimeout: transfer, ReadTimeout: transfer, WriteTimeout: patience + 2*transfer, IdleTimeout: patience,
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })() // which also cancels the runs under way
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// mediaTypes are listed here, because package mime reads them from the machine's files.
var mediaTypes = map[string]string{".html": "text/html", ".css": "text/css", ".js": "text/javascript"}

func (s Site) handler(bench *Bench) (http.Handler, error) {
	files, err := Files(Server)
	if err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	mux.Handle("POST /api/", newHandler(bench))
	mux.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		name := cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), "index.html")
		if files[name] == nil {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", mediaTypes[path.Ext(name)]+"; charset=utf-8")
		_, _ = w.Write(files[name]) // the browser may have gone
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy+"; frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		w.Header().Set("Cache-Control", "no-cache")
		switch origin := r.Header.Get("Origin"); {
		case !s.answersTo(r.Host):
			http.Error(w, "ckptsim answers only at the address that it printed; to use another name, give it to --listen", http.StatusForbidden)
		case origin != "" && origin != "http://"+r.Host, r.Method == http.MethodPost && r.Header.Get("Sec-Fetch-Site") == "cross-site":
			http.Error(w, "ckptsim answers only its own page, and this request comes from another origin", http.StatusForbidden)
		default:
			mux.ServeHTTP(w, r)
		}
	}), nil
}

// answersTo refuses a foreign host name. Its owner could point it at this machine,
// and the browser would then let that owner's pages read the replies. The port may
// be any, since a tunnel changes it.
func (s Site) answersTo(hostAndPort string) bool {
	host := (&url.URL{Host: hostAndPort}).Hostname()
	if address, err := netip.ParseAddr(host); err == nil {
		return s.Public || address.IsLoopback()
	}
	return strings.EqualFold(host, "localhost") || s.Name != "" && strings.EqualFold(host, s.Name)
}
