package mp3_test

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	. "gnomon/internal/fixture"
	"gnomon/internal/format/mp3"
)

// recording returns one that testdata/make.sh describes and made.
func recording(t testing.TB, name string) []byte {
	data, err := os.ReadFile("testdata/" + name + ".mp3")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// lengthsS are mpg123's. Only a file with a summary says how much the encoder added.
var lengthsS = map[string]float64{"stereo-vbr": 4, "mono-noisy-mpeg2": 4.075, "right-quiet-checksums": 4, "no-summary": 4.032}

func TestEveryKindOfMP3GivesItsLengthWaveformAndPauses(t *testing.T) {
	for name, lengthS := range lengthsS {
		t.Run(name, func(t *testing.T) {
			got, err := mp3.Read(recording(t, name))
			if err != nil || len(got.Peaks) != 600 || len(got.Pauses) != 2 {
				t.Fatal(got.Pauses, err)
			}
			Near(t, "the duration", got.DurationS, lengthS, 0.001)
			for i, want := range []mp3.Pause{{FromS: 1, ToS: 1.5}, {FromS: 2.6, ToS: 3.4}} {
				Near(t, "a pause's start", got.Pauses[i].FromS, want.FromS, 0.08)
				Near(t, "a pause's end", got.Pauses[i].ToS, want.ToS, 0.08)
			}
			for _, c := range []struct{ fromS, toS, want float64 }{{0.1, 0.9, 1}, {1.1, 1.4, 0}, {3.5, 3.9, 0.5}} {
				for _, peak := range got.Peaks[int(c.fromS*150):int(c.toS*150)] {
					Near(t, "a peak", peak, c.want, 0.24) // the hiss and hum reach 0.1, and the encoder overshoots
				}
			}
		})
	}
}

func id3v2(body []byte) []byte {
	size := len(body)
	return append([]byte{'I', 'D', '3', 3, 0, 0, 0, byte(size >> 14 & 127), byte(size >> 7 & 127), byte(size & 127)}, body...)
}

func ape(body []byte, withHeader bool) []byte {
	end := append([]byte("APETAGEX"), make([]byte, 24)...)
	binary.LittleEndian.PutUint32(end[12:], uint32(len(body)+32))
	if !withHeader {
		return slices.Concat(body, end)
	}
	end[23] = 0x80
	return slices.Concat(end, body, end)
}

func TestTagsChangeNothing(t *testing.T) {
	plain, id3v1 := recording(t, "no-summary"), append([]byte("TAG"), make([]byte, 125)...)
	art := recording(t, "mpeg25") // the worst cover art is one that looks like sound
	want, _ := mp3.Read(plain)
	for name, parts := range map[string][][]byte{
		"cover art": {id3v2(art), plain}, "two tags and padding": {id3v2(nil), id3v2(art), make([]byte, 999), plain}, "ID3v1": {plain, id3v1},
		"APE": {plain, ape(art, true), id3v1}, "APE with no header": {plain, ape(art, false)}, "lyrics": {plain, []byte("LYRICSBEGIN…"), id3v1},
		"in the middle": {plain[:960], id3v1, id3v2(art), plain[960:]},
	} {
		if got, err := mp3.Read(slices.Concat(parts...)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %g s, %v (%v)", name, got.DurationS, got.Pauses, err)
		}
	}
}

func TestAFileThatCannotBeReadSaysWhy(t *testing.T) {
	// Each frame of the plain one has 96 bytes and lasts 24 ms.
	plain, summarised, noise := recording(t, "no-summary"), recording(t, "right-quiet-checksums"), make([]byte, 1<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	scrambled := slices.Clone(plain)
	for at := 0; at < len(plain); at += 96 {
		copy(scrambled[at+4:at+96], noise[at:])
	}
	for want, files := range map[string][][]byte{
		"empty":               {nil},
		"larger than 32 MB":   {make([]byte, mp3.MaxBytes+1)},
		"longer than an hour": {bytes.Repeat(plain, 901)},
		"is WAV":              {[]byte("RIFF\x00\x00\x00\x00WAVEfmt ")},
		"is M4A":              {[]byte("\x00\x00\x00\x20ftypM4A ")},
		"is MP2":              {bytes.Repeat(append([]byte{0xff, 0xfd, 0x14, 0xc0}, make([]byte, 92)...), 9)},
		"MPEG-2.5":            {recording(t, "mpeg25")},
		"not an MP3":          {[]byte("<html>Not found</html>"), noise},
		"no sound":            {id3v2(noise)[:5000], plain[:50]},
		"cut short at 0:02":   {plain[:96*100+50], summarised[:len(summarised)-216*50]},
		"damaged at 0:02":     {slices.Concat(plain[:96*100], noise[:500], plain[96*105:]), slices.Concat(plain[:96*100], make([]byte, 9000))},
		"damaged":             {scrambled},
		"sample rate changes": {slices.Concat(plain, summarised)},
	} {
		for i, file := range files {
			if _, err := mp3.Read(file); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("file %d gave %v, want %q", i, err, want)
			}
		}
	}
}

func TestARecordingCutFromALongerOneIsRead(t *testing.T) {
	got, err := mp3.Read(recording(t, "no-summary")[96*25-40:])
	if err != nil || len(got.Pauses) != 2 {
		t.Fatal(got.Pauses, err)
	}
	Near(t, "the first pause's end", got.Pauses[0].ToS, 1.5-25*0.024, 0.06)
}

func TestAStopSnapsToJustBeforeTheSpeechResumes(t *testing.T) {
	pauses := []mp3.Pause{{FromS: 2, ToS: 3}, {FromS: 5, ToS: 5.5}}
	for atS, want := range map[float64]float64{0.4: 0.4, 0.6: 2.85, 2.1: 2.85, 2.85: 2.85, 3.9: 2.85, 4.1: 5.35, 6.9: 5.35, 7.1: 7.1} {
		Near(t, "the moment", mp3.Snap(atS, pauses), want, 1e-9)
	}
}

func FuzzAnyFileGivesAnErrorOrASaneAnalysis(f *testing.F) {
	f.Add(recording(f, "no-summary")[:96*8])
	f.Add(slices.Concat(id3v2([]byte("art")), recording(f, "no-summary")[:96*4], ape([]byte("art"), true)))
	for name := range lengthsS {
		f.Add(recording(f, name))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		got, err := mp3.Read(file)
		if err != nil {
			return
		}
		if sane := got.DurationS > 0 && len(got.Peaks) == 600 && slices.Min(got.Peaks) >= 0 && slices.Max(got.Peaks) <= 1; !sane {
			t.Fatal(got)
		}
		reachedS := 0.0
		for _, pause := range got.Pauses {
			if pause.FromS < reachedS || pause.ToS <= pause.FromS || pause.ToS > got.DurationS {
				t.Fatal(got.Pauses)
			}
			reachedS = pause.ToS
		}
	})
}

func BenchmarkRead(b *testing.B) {
	file := recording(b, "stereo-vbr")
	for b.Loop() {
		_, _ = mp3.Read(file)
	}
}
