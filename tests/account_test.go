package tests

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/asides-app/asides/backend/account"
	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/provider"
	"github.com/asides-app/asides/tests/model"
)

func TestVendorsCatalogIsItsOwnModels(t *testing.T) {
	r := onDeepSeek(t)
	catalog, err := r.Accounts.Catalog("deepseek", r.Project)
	must(t, err)
	if len(catalog.Models) != 2 || catalog.Resolve("") != "deepseek-flash" || catalog.SignIn != "" || len(catalog.Modes) == 0 {
		t.Errorf("the catalog is %+v", catalog)
	}
	r.turn("Start")
	r.configure(func(c *chat.Choices) { c.Model = catalog.Models[1].Value })
	r.turn("Switch")
	r.ask("why?")
	wantEqual(t, "the models", r.request("Switch").Model+" "+r.request("why?").Model, "deepseek-v4-pro deepseek-v4-pro")
}

func streaming(events ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for _, event := range events {
			_, _ = w.Write([]byte("data: " + event + "\n\n"))
		}
	}
}

func TestKeyInTheEnvironmentFollowsAnEndpointOnlyWhenAllowed(t *testing.T) {
	r := onDeepSeek(t)
	elsewhere := model.New()
	settings := r.vendor("deepseek").VendorSettings
	allowedBefore := settings.Endpoint
	settings.Endpoint = r.serve(elsewhere)
	must(t, r.SaveVendor("deepseek", settings, ""))
	must(t, r.SaveVendor("deepseek", settings, ""))
	r.restart()
	wantRefusal(t, r.Accounts.TestVendor("deepseek"), "DEEPSEEK_API_KEY isn't sent to "+settings.Endpoint)
	wantRefusal(t, r.Sessions.Send(r.id, "Hello", nil, 0), "until you allow it")
	wantRefusal(t, r.Accounts.AllowVariable("deepseek", allowedBefore), "has changed")
	wantEqual(t, "requests to the new endpoint", len(elsewhere.Requests()), 0)
	must(t, r.Accounts.AllowVariable("deepseek", settings.Endpoint))
	must(t, r.Accounts.TestVendor("deepseek"))

	must(t, r.SaveVendor("deepseek", r.vendor("deepseek").Defaults, ""))
	wantEqual(t, "the key's source at the vendor's own endpoint", r.vendor("deepseek").KeySource, "environment")
}

func TestConnectionTestSaysWhatIsWrong(t *testing.T) {
	r := onDeepSeek(t)
	must(t, r.Accounts.TestVendor("deepseek"))
	wantEqual(t, "the tokens asked for", r.request("Hi").MaxTokens, 1)
	elsewhere := model.New()
	gone := httptest.NewServer(nil)
	gone.Close()
	for want, endpoint := range map[string]string{
		"redirects":        r.serve(http.RedirectHandler(r.serve(elsewhere)+"/v1/messages", http.StatusTemporaryRedirect)),
		"can't be reached": gone.URL,
		"model or address": r.serve(http.NotFoundHandler()),
		"Out of credit":    r.serve(streaming(`{"type":"message_start"}`, `{"type":"error","error":{"message":"Out of credit"}}`)),
		"broke off":        r.serve(streaming(`{"type":"message_start"}`)),
		"not as Anthropic": r.serve(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<html>")) })),
	} {
		must(t, r.point("deepseek", endpoint, ""))
		wantRefusal(t, r.Accounts.TestVendor("deepseek"), want)
	}
	wantEqual(t, "requests that followed the redirect", len(elsewhere.Requests()), 0)
}

func TestBadVendorSettingsChangeNothing(t *testing.T) {
	r := newRig(t)
	before := r.vendor("glm")
	for endpoint, want := range map[string]string{
		"": "web address", "api.example.test": "web address", "file:///tmp": "web address",
		"http://api.example.test": "Use https", "https://me:secret@api.example.test": "own field", "https://api.example.test?key=1": "own field",
	} {
		wantRefusal(t, r.point("glm", endpoint, ""), want)
	}
	for want, models := range map[string][]provider.Model{
		"at least one": nil, "no spaces": {{ID: "a b"}}, "twice": {{ID: "a"}, {ID: "A"}}, "between 0": {{ID: "a", Rate: &provider.Rate{Output: -1}}},
	} {
		wantRefusal(t, r.Accounts.SaveVendor("glm", account.VendorSettings{Endpoint: r.URL, Models: models}, ""), want)
	}
	wantRefusal(t, r.point("glm", r.URL, "two words"), "API key")
	wantRefusal(t, r.Accounts.SaveVendor("codex", before.VendorSettings, ""), "its own sign-in")
	wantEqual(t, "the endpoint", r.vendor("glm").Endpoint, before.Endpoint)
	must(t, r.point("glm", " "+r.URL+"/v1/messages ", ""))
	wantEqual(t, "the tidied endpoint", r.vendor("glm").Endpoint, r.URL)
}

func TestSessionsFollowARenamedOrRemovedModel(t *testing.T) {
	r := onDeepSeek(t)
	list := func(ids ...string) {
		settings := r.vendor("deepseek").VendorSettings
		settings.Models = nil
		for _, id := range ids {
			settings.Models = append(settings.Models, provider.Model{ID: id, Name: id, Rate: &provider.Rate{Input: 1, CacheRead: 1, Output: 1}})
		}
		must(t, r.SaveVendor("deepseek", settings, ""))
	}
	wantModel := func(step, id string) {
		t.Helper()
		r.setCap(0.000001)
		wantRefusal(t, r.Asides.Ask(r.question("capped "+step)), "cost cap")
		r.setCap(0.5)
		r.ask("aside " + step)
		r.turn("turn " + step)
		wantEqual(t, "the models "+step, r.request("aside "+step).Model+" "+r.request("turn "+step).Model, id+" "+id)
	}
	list("small", "large")
	r.turn("Start on the default")
	list("small-2", "large")
	wantModel("after the default was renamed", "small-2")
	r.rowWith("small is no longer listed in Settings → Accounts, so this session now uses small-2.")

	r.configure(func(c *chat.Choices) { c.Model = "large" })
	r.turn("Go on with another")
	list("small-2", "large-2")
	r.restart()
	wantModel("after the chosen one was renamed", "large-2")
	list("small-2")
	wantModel("after it was removed", "small-2")
}
