package page

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/report"
	"github.com/hookmgr/hookmgr/hookrt/tests/sample"
)

var (
	picture = flag.Bool("picture", false, "rewrite docs/report.png")
	shots   = flag.String("shots", "", "keep the screenshots in this folder")
)

// browse opens the page of a report in headless Chromium, and returns what that prints.
func browse(t *testing.T, r report.Report, args ...string) string {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil || testing.Short() {
		t.Skip("needs chromium on PATH")
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if req.URL.Path != "/" && req.URL.Path != "/favicon.ico" {
			t.Errorf("the page asked for %s", req.URL)
		}
		_, _ = w.Write([]byte(Render(r)))
	}))
	defer server.Close()
	home := t.TempDir()
	args = append(args, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--hide-scrollbars", "--disable-lcd-text", "--user-data-dir="+filepath.Join(home, "profile"))
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, chromium, append(args, server.URL)...)
	var stderr bytes.Buffer
	cmd.Env, cmd.Stderr = []string{"HOME=" + home, "TMPDIR=" + home, "PATH=/usr/bin:/bin"}, &stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("chromium: %v\n%s", err, &stderr)
	}
	return string(output)
}

func screenshot(t *testing.T, name string, r report.Report, size image.Point, dark bool) image.Image {
	t.Helper()
	path, scheme := filepath.Join(t.TempDir(), "shot.png"), 1
	if *shots != "" {
		path = filepath.Join(*shots, name+".png")
	}
	if dark {
		scheme = 0
	}
	browse(t, r, "--screenshot="+path, fmt.Sprintf("--window-size=%d,%d", size.X, size.Y), fmt.Sprint("--blink-settings=preferredColorScheme=", scheme))
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	shot, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return shot
}

// census counts the pixels of each colour.
func census(shot image.Image) map[color.RGBA]int {
	counts := map[color.RGBA]int{}
	for y := range shot.Bounds().Dy() {
		for x := range shot.Bounds().Dx() {
			r, g, b, _ := shot.At(x, y).RGBA()
			counts[color.RGBA{uint8(r >> 8), uint8(g >> 8), uint8(b >> 8), 0xff}]++
		}
	}
	return counts
}

func rgb(hex uint32) color.RGBA {
	return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}
}

func TestBrowserDraws(t *testing.T) {
	type colours struct{ card, working, waiting, blocked uint32 }
	light, dark := colours{0xffffff, 0x2fa579, 0xefb944, 0xdc4446}, colours{0x171b22, 0x2e9f76, 0xdba93c, 0xee5d5f}
	for _, c := range []struct {
		name string
		size image.Point
		want colours
	}{{"light", image.Pt(1040, 2040), light}, {"dark", image.Pt(1040, 2040), dark}, {"narrow", image.Pt(500, 3000), dark}} {
		t.Run(c.name, func(t *testing.T) {
			shot := screenshot(t, c.name, sample.Night(), c.size, c.want == dark)
			counts := census(shot)
			card, working, waiting, blocked := counts[rgb(c.want.card)], counts[rgb(c.want.working)], counts[rgb(c.want.waiting)], counts[rgb(c.want.blocked)]
			// The night was mostly work, with some waiting and less time blocked.
			if blocked < 300 || !slices.IsSorted([]int{blocked, waiting, working, card}) {
				t.Errorf("pixels: %d blocked, %d waiting, %d working, %d of the cards", blocked, waiting, working, card)
			}
		})
	}
}

func TestBrowserDrawsShifts(t *testing.T) {
	long := sample.LongShift(200, "Let the keyboard reach every control of the page, part")
	for _, c := range []struct {
		name   string
		report report.Report
		size   image.Point
		dark   bool
	}{
		{"shift", sample.ShiftAndGoal(), image.Pt(1040, 2470), false}, {"shift-narrow", sample.ShiftAndGoal(), image.Pt(500, 2200), true},
		{"200", long, image.Pt(1040, 2200), true}, {"200-narrow", long, image.Pt(500, 2600), false},
	} {
		t.Run(c.name, func(t *testing.T) {
			shot := screenshot(t, c.name, c.report, c.size, c.dark)
			counts := census(shot)
			merged, parked := counts[rgb(0x2fa579)]+counts[rgb(0x2e9f76)], counts[rgb(0xdc4446)]+counts[rgb(0xee5d5f)]
			// The bar shows that most tasks merged, and that some are parked.
			if parked < 100 || merged < 4*parked {
				t.Errorf("pixels: %d merged, %d parked", merged, parked)
			}
			if *picture && c.name == "shift" {
				savePicture(t, shot, counts)
			}
		})
	}
}

func TestBrowserTakesNoTextForMarkup(t *testing.T) {
	r := sample.Long(2000, sample.Hostile)
	r.Shifts = sample.LongShift(30, sample.Hostile).Shifts
	r.Conclude()
	dom := browse(t, r, "--dump-dom")
	if strings.Contains(dom, "<script") || strings.Contains(dom, "<img") || !strings.Contains(dom, "<title>hookmgr report") ||
		!strings.Contains(dom, "<h2><bdi>&lt;script&gt;") {
		t.Errorf("the document is:\n%.8000s", dom)
	}
}

// savePicture keeps the file small with a palette of the commonest colours.
func savePicture(t *testing.T, shot image.Image, counts map[color.RGBA]int) {
	t.Helper()
	var colours []color.RGBA
	for c := range counts {
		colours = append(colours, c)
	}
	slices.SortFunc(colours, func(a, b color.RGBA) int {
		return slices.Compare([]int{counts[b], int(a.R), int(a.G), int(a.B)}, []int{counts[a], int(b.R), int(b.G), int(b.B)})
	})
	var palette color.Palette
	for _, c := range colours {
		if len(palette) < 256 && (len(palette) < 32 || distance(palette.Convert(c), c) > 12) {
			palette = append(palette, c)
		}
	}
	small := image.NewPaletted(shot.Bounds(), palette)
	draw.Draw(small, small.Bounds(), shot, image.Point{}, draw.Src)
	var file bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&file, small); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile("../../../../docs/report.png", file.Bytes(), 0o644); err != nil {
		t.Fatal(err)
	}
}

func distance(a, b color.Color) (sum uint32) {
	ar, ag, ab, _ := a.RGBA()
	br, bg, bb, _ := b.RGBA()
	for _, pair := range [...][2]uint32{{ar, br}, {ag, bg}, {ab, bb}} {
		sum += (max(pair[0], pair[1]) - min(pair[0], pair[1])) >> 8
	}
	return sum
}
