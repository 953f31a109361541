package rest

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// NewTLS trusts a private authority beside the system's, and shows a client
// certificate. Each is PEM text, and may be nil. The key may be in the certificate's file.
func NewTLS(authority, certificate, key []byte) (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if authority != nil {
		if config.RootCAs, _ = x509.SystemCertPool(); config.RootCAs == nil {
			config.RootCAs = x509.NewCertPool()
		}
		if !config.RootCAs.AppendCertsFromPEM(withoutBOM(authority)) {
			return nil, errors.New("--cacert has no certificate in PEM form; `keytool -exportcert -rfc` writes one from a Java truststore")
		}
	}
	switch {
	case certificate == nil && key == nil:
		return config, nil
	case certificate == nil:
		return nil, errors.New("--key needs --cert")
	case key == nil:
		key = certificate
	}
	if bytes.Contains(key, []byte("ENCRYPTED")) {
		return nil, errors.New("the client's key has a password; `openssl pkey` writes a copy without one")
	}
	pair, err := tls.X509KeyPair(withoutBOM(certificate), withoutBOM(key))
	if err != nil {
		return nil, fmt.Errorf("--cert and --key need a certificate and its key in PEM form (%w); `openssl pkcs12 -nodes` writes both from a keystore", err)
	}
	config.Certificates = []tls.Certificate{pair}
	return config, nil
}

func withoutBOM(text []byte) []byte { return bytes.TrimPrefix(text, []byte("\ufeff")) }

// AddCookies adds texts such as "session=1; lang=en" to the one Cookie header that
// a request may have. Its errors do not quote them.
func AddCookies(header http.Header, texts []string) error {
	all := header.Values("Cookie")
	for _, text := range texts {
		if name, rest, _ := strings.Cut(text, ":"); strings.EqualFold(strings.TrimSpace(name), "cookie") { // copied with its header's name
			text = rest
		}
		text = strings.Trim(text, "; \t\r\n")
		if !strings.Contains(text, "=") || hasControl(text) {
			return errors.New("--cookie takes NAME=VALUE, on one line, as a browser sends it")
		}
		all = append(all, text)
	}
	if len(all) > 0 {
		header.Set("Cookie", strings.Join(all, "; "))
	}
	return nil
}

func hasControl(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r < ' ' && r != '\t' || r == 0x7f })
}
