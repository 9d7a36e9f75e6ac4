package relay

import (
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"net/url"
	"os"

	"golang.org/x/net/http/httpproxy"

	"github.com/asides-app/asides/backend/chat"
)

// Network is how the user's computer reaches the web, as behind a company's proxy.
type Network struct {
	Proxy httpproxy.Config
	// ExtraAuthorities is a PEM file of certificates to trust besides the system's.
	ExtraAuthorities string
	// ClientCertificate and ClientKey are PEM files, for a network that asks who is calling.
	ClientCertificate, ClientKey string
}

func (n Network) newTransport() *http.Transport {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	proxyFor := n.Proxy.ProxyFunc()
	transport.Proxy = func(request *http.Request) (*url.URL, error) { return proxyFor(request.URL) }
	transport.TLSClientConfig = &tls.Config{MinVersion: tls.VersionTLS12}
	// Claude Code goes on without a file that it can't read, and so does the relay.
	if extra, err := os.ReadFile(n.ExtraAuthorities); err == nil {
		trusted, err := x509.SystemCertPool()
		if err != nil {
			trusted = x509.NewCertPool()
		}
		trusted.AppendCertsFromPEM(extra)
		transport.TLSClientConfig.RootCAs = trusted
	}
	if n.ClientCertificate != "" {
		// It is read only if a server asks for it, since most never do.
		transport.TLSClientConfig.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
			pair, err := tls.LoadX509KeyPair(n.ClientCertificate, n.ClientKey)
			if err != nil {
				return nil, chat.Refuse("The client certificate %s can't be used: %v. Its key must have no passphrase.", n.ClientCertificate, err)
			}
			return &pair, nil
		}
	}
	return transport
}

// transportFor keeps one transport, with its open connections, for as long as the network stays the same.
func (r *Relay) transportFor(network Network) *http.Transport {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.outward == nil || network != r.network {
		r.closeIdleConnections()
		r.outward = network.newTransport()
		r.network = network
	}
	return r.outward
}

func (r *Relay) closeIdleConnections() {
	if r.outward != nil {
		r.outward.CloseIdleConnections()
	}
}
