package tests

import "testing"

func TestCloudsRegionalRateIsQuotedAndShown(t *testing.T) {
	for _, region := range []string{"global", "europe-west1"} {
		t.Run(region, func(t *testing.T) {
			r := newRig(t, func(r *rig) {
				r.Environ = append(r.Environ, "CLAUDE_CODE_USE_VERTEX=1", "CLAUDE_CODE_SKIP_VERTEX_AUTH=1", "ANTHROPIC_VERTEX_BASE_URL="+r.URL,
					"ANTHROPIC_VERTEX_PROJECT_ID=demo", "CLOUD_ML_REGION="+region, "ANTHROPIC_MODEL=claude-opus-5-6")
			})
			r.turn("Start")
			wantIn(t, r.request("Start").Path, region)
			wantNear(t, "the spend", r.session().SpendUSD, r.bill("Start", true), 0.001)
			estimate := r.estimate("why")
			cost := *r.ask("why")[0].Aside.CostUSD
			wantNear(t, "the estimate", *estimate.USD, r.bill("why", false), 0.05)
			wantNear(t, "the cost shown", cost, r.bill("why", true), 0.001)
		})
	}
}
