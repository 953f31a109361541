package rest

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/importer/dumptest"
)

func TestPrivateAuthorityAndClientCertificate(t *testing.T) {
	server := httptest.NewUnstartedServer(dumptest.Load(t, "healthy.aligned"))
	server.TLS = &tls.Config{ClientAuth: tls.RequireAnyClientCert, MinVersion: tls.VersionTLS12}
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	// The server's own certificate also serves as the authority and as the client's.
	der, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	cert := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	key := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})
	fromWindows := []byte("\ufeff" + strings.ReplaceAll(string(cert), "\n", "\r\n"))
	for _, c := range []struct {
		authority, cert, key []byte
		want                 string
	}{
		{cert, cert, key, ""},
		{fromWindows, slices.Concat(key, cert), nil, ""},
		{nil, cert, key, "--cacert"},
		{cert, nil, nil, "GET /jobs/overview"},
		{key, nil, nil, "no certificate in PEM form"},
		{cert, cert, nil, "its key in PEM form"},
		{cert, nil, key, "--key needs --cert"},
	} {
		config, err := NewTLS(c.authority, c.cert, c.key)
		if err == nil {
			address, _ := ParseAddress(server.URL)
			client := NewClient(address, Options{TLS: config})
			client.pause = 0
			_, err = client.Read(t.Context(), "", 0)
		}
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestCookies(t *testing.T) {
	replies := dumptest.Load(t, "healthy.aligned")
	c := client(t, serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch cookies := r.Header.Get("Cookie"); {
		case !strings.Contains(cookies, "session=a:b; lang=en"):
			w.WriteHeader(http.StatusUnauthorized)
		case !strings.Contains(cookies, "route=1"): // a load balancer's, which must come back
			w.Header().Set("Set-Cookie", "route=1; Path=/")
			http.Redirect(w, r, r.URL.Path, http.StatusFound)
		default:
			replies.ServeHTTP(w, r)
		}
	}))
	if err := AddCookies(c.header, []string{"session=a:b;\r\n", "Cookie: lang=en"}); err != nil {
		t.Fatal(err)
	}
	read(t, c, "", 0)
	for _, text := range []string{"hunter2", "a=hunter2\nB: c"} {
		if err := AddCookies(http.Header{}, []string{text}); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q gives %v", text, err)
		}
	}
}
