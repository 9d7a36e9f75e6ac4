package provider

// PricesDate is when the embedded prices were last checked against their sources, which docs/providers.md lists.
const PricesDate = "2026-11-09"

const (
	million            = 1_000_000
	twoHundredThousand = 200_000
)

// anthropic derives the write prices: 1.25 times input for five minutes, twice for an hour.
func anthropic(input, read, output float64) *Rate {
	return &Rate{Input: input, CacheWrite: 1.25 * input, CacheWriteHour: 2 * input, CacheRead: read, Output: output}
}

func (r *Rate) above(tokens int, factor float64) *Rate {
	r.LongAbove = tokens
	r.LongFactor = factor
	return r
}

var anthropicModels = []Model{
	{"claude-fable-5-2", "Fable 5.2", million, anthropic(8, 0.20, 40)},
	{"claude-mythos-5-2", "Mythos 5.2", million, anthropic(8, 0.20, 40)},
	{"claude-fable-5-1", "Fable 5.1", million, anthropic(10, 0.25, 50)},
	{"claude-mythos-5-1", "Mythos 5.1", million, anthropic(10, 0.25, 50)},
	{"claude-fable-5", "Fable 5", million, anthropic(10, 1, 50)},
	{"claude-mythos-5", "Mythos 5", million, anthropic(10, 1, 50)},
	{"claude-opus-5-6", "Opus 5.6", million, anthropic(4, 0.20, 20)},
	{"claude-opus-5-5", "Opus 5.5", million, anthropic(4, 0.20, 20)},
	{"claude-opus-5", "Opus 5", million, anthropic(5, 0.50, 25)},
	{"claude-opus-4-8", "Opus 4.8", million, anthropic(5, 0.50, 25)},
	{"claude-opus-4-7", "Opus 4.7", million, anthropic(5, 0.50, 25)},
	{"claude-opus-4-6", "Opus 4.6", million, anthropic(5, 0.50, 25)},
	{"claude-opus-4-5", "Opus 4.5", twoHundredThousand, anthropic(5, 0.50, 25)},
	{"claude-opus-4-1", "Opus 4.1", twoHundredThousand, anthropic(15, 1.50, 75)},
	{"claude-opus-4", "Opus 4", twoHundredThousand, anthropic(15, 1.50, 75)},
	{"claude-sonnet-5-6", "Sonnet 5.6", million, anthropic(2, 0.10, 10)},
	{"claude-sonnet-5-5", "Sonnet 5.5", million, anthropic(2, 0.10, 10)},
	{"claude-sonnet-5", "Sonnet 5", million, anthropic(2, 0.20, 10)},
	{"claude-sonnet-4-6", "Sonnet 4.6", million, anthropic(3, 0.30, 15)},
	{"claude-sonnet-4-5", "Sonnet 4.5", twoHundredThousand, anthropic(3, 0.30, 15)},
	{"claude-sonnet-4", "Sonnet 4", twoHundredThousand, anthropic(3, 0.30, 15)},
	{"claude-haiku-5-5", "Haiku 5.5", million, anthropic(0.10, 0.01, 0.50).above(100_000, 5)},
	{"claude-haiku-4-5", "Haiku 4.5", twoHundredThousand, anthropic(1, 0.10, 5)},
}
