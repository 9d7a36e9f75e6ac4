package engine

import (
	"fmt"
	"strings"
	"testing"
)

func TestLineOverTheLimitIsCutAndTheNextIsWhole(t *testing.T) {
	input := "a\r\n\n" + strings.Repeat("b", 100_000) + "\n" + strings.Repeat("c", 300_000) + "\nd"
	var got []string
	err := ReadLines(strings.NewReader(input), 200_000, func(line []byte, cut bool) error {
		got = append(got, fmt.Sprint(string(line[0]), " ", min(len(line), 100_000), " ", cut))
		return nil
	})
	if want := "[a 1 false b 100000 false c 100000 true d 1 false]"; err != nil || fmt.Sprint(got) != want {
		t.Errorf("got %v, %v; want %s", got, err, want)
	}
}
