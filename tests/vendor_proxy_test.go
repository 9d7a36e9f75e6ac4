package tests

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"
)

// companyProxy tunnels every CONNECT to the rig's model, which it serves under a certificate of its own.
func (r *rig) companyProxy(host string) (address, authorityFile string) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(r.t, err)
	template := &x509.Certificate{DNSNames: []string{host}, NotAfter: time.Now().Add(time.Hour)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	must(r.t, err)
	vendor := httptest.NewUnstartedServer(r.Model)
	vendor.TLS = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}}, MinVersion: tls.VersionTLS12}
	vendor.StartTLS()
	r.t.Cleanup(vendor.Close)

	address = r.serve(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.Method != http.MethodConnect || request.Host != host+":443" {
			http.Error(w, "not allowed", http.StatusForbidden)
			return
		}
		far, err := new(net.Dialer).DialContext(request.Context(), "tcp", vendor.Listener.Addr().String())
		if err != nil {
			return
		}
		defer far.Close()
		near, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			return
		}
		defer near.Close()
		_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(far, near) }()
		_, _ = io.Copy(near, far)
	}))
	return address, r.write("company.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})))
}

func TestVendorIsReachedThroughTheProxyInClaudeCodesSettings(t *testing.T) {
	r := onDeepSeek(t)
	proxy, authority := r.companyProxy("vendor.invalid")
	configure := func(env map[string]string) {
		settings, err := json.Marshal(map[string]any{"env": env})
		must(t, err)
		r.write(".claude/settings.json", string(settings))
	}
	configure(map[string]string{"HTTPS_PROXY": proxy})
	must(t, r.point("deepseek", "https://vendor.invalid", ""))
	wantRefusal(t, r.Accounts.TestVendor("deepseek"), "certificate")

	configure(map[string]string{"HTTPS_PROXY": proxy, "HTTP_PROXY": proxy, "NO_PROXY": "intranet.invalid", "NODE_EXTRA_CA_CERTS": authority})
	must(t, r.Accounts.TestVendor("deepseek"))
	r.turn("Hello")
	r.ask("Why?")
	wantEqual(t, "the key", r.request("Why?").Header.Get("X-Api-Key"), vendorKey)
}
