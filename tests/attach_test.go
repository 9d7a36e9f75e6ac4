package tests

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/attach"
	"github.com/asides-app/asides/tests/sample"
)

func TestPictureIsPricedAtTheSizeThatTheCLISends(t *testing.T) {
	r := newRig(t)
	for _, size := range []image.Point{{1920, 1080}, {2880, 1800}, {1170, 5000}, {2400, 2400}, {1990, 1950}} {
		r.id = r.newSession("claude").ID
		picture := sample.PNG(size.X, size.Y)
		prompt := fmt.Sprint("Look at ", size)
		r.turn(prompt, r.attach("screen.png", picture))
		block := gjson.Get(r.request(prompt).Body, `messages.0.content.#(type=="image")`)
		data, err := base64.StdEncoding.DecodeString(block.Get("source.data").Str)
		must(t, err)
		sent, _, err := image.DecodeConfig(bytes.NewReader(data))
		must(t, err)
		patches := ((sent.Width + 27) / 28) * ((sent.Height + 27) / 28)
		wantEqual(t, fmt.Sprintf("the price of %v, sent as %dx%d,", size, sent.Width, sent.Height), attach.Tokens(picture), patches)
	}
}
