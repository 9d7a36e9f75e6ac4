package chat

import (
	"fmt"
	"math"
	"strings"
)

// Dollars writes an amount in cents, or to two significant digits when it is under a cent.
func Dollars(usd float64) string {
	if usd <= 0 || usd >= 0.01 {
		return ExactDollars(usd, 2)
	}
	return ExactDollars(usd, 1-int(math.Floor(math.Log10(usd))))
}

// ExactDollars writes an amount with at least two decimals and at most the given number.
func ExactDollars(usd float64, decimals int) string {
	whole, fraction, _ := strings.Cut(fmt.Sprintf("%.*f", decimals, usd), ".")
	return "$" + whole + "." + fraction[:2] + strings.TrimRight(fraction[2:], "0")
}

// capDecimals is the precision to which a cap is shown.
const capDecimals = 6

// Cap writes a cap as the user set it.
func Cap(usd float64) string { return ExactDollars(usd, capDecimals) }

// DollarsBeside writes an amount with as many decimals as it takes to show which side of a cap it is on.
func DollarsBeside(usd, capUSD float64) string {
	if usd < 0.01 && usd <= capUSD {
		return Dollars(usd)
	}
	decimals := 2
	if usd < 0.01 {
		decimals = 1 - int(math.Floor(math.Log10(usd)))
	}
	for ; decimals < capDecimals; decimals++ {
		unit := math.Pow10(decimals)
		rounded := math.Round(usd*unit) / unit
		onSameSide := (rounded > capUSD) == (usd > capUSD)
		if onSameSide {
			break
		}
	}
	return ExactDollars(usd, decimals)
}
