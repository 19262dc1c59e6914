package pyramid

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gnomon/internal/tiling/upstream"
)

const (
	tileMaxAge = 30 * 24 * time.Hour
	// A TileJSON may move its tiles, as OpenFreeMap's does every week.
	tileJSONMaxAge   = time.Hour
	maxTileJSONBytes = 1 << 20
	// assumedLastZoom is where a template that declares none is taken to end at the latest.
	assumedLastZoom = 20
)

func openURL(ctx context.Context, source Source, web *upstream.Client) (*Pyramid, error) {
	if !strings.HasPrefix(source.Location, "https://") && !strings.HasPrefix(source.Location, "http://") {
		return nil, errors.New("only http and https addresses are read")
	}
	if web == nil {
		return nil, ErrNoClient
	}
	if strings.Contains(source.Location, "{") {
		return openTemplate(ctx, func(context.Context) (string, error) { return source.Location, nil }, source.scheme, web)
	}
	if address, err := url.Parse(source.Location); err == nil && strings.HasSuffix(strings.ToLower(address.Path), ".pmtiles") {
		return openPMTilesURL(ctx, source.Location, web)
	}
	p, err := openTileJSONURL(ctx, source, web)
	if err != nil {
		// An archive need not be named as one.
		if archive, archiveErr := openPMTilesURL(ctx, source.Location, web); archiveErr == nil {
			return archive, nil
		}
	}
	return p, err
}

// tileJSON is a document of that format, with the first of its templates.
type tileJSON struct {
	declared
	template string
}

var errNotTileJSON = errors.New("it is not a TileJSON, a PMTiles archive or a template with {z}/{x}/{y}; download any other file first")

func withoutBOM(text []byte) []byte {
	text, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), text) // what does not decode is not JSON either
	return text
}

func parseTileJSON(text []byte) (tileJSON, error) {
	var fields map[string]any
	_ = json.Unmarshal(withoutBOM(text), &fields) // then it has no tiles
	if templates, _ := fields["tiles"].([]any); len(templates) > 0 {
		if template, isText := templates[0].(string); isText {
			return tileJSON{declare(fields), template}, nil
		}
	}
	return tileJSON{}, errNotTileJSON
}

func openTileJSONURL(ctx context.Context, source Source, web *upstream.Client) (*Pyramid, error) {
	fetch := func(ctx context.Context, maxAge time.Duration) (tileJSON, error) {
		reply, err := web.Get(ctx, upstream.Request{URL: source.Location, MaxAge: maxAge, MustExist: true, Check: func(body []byte) error {
			_, err := parseTileJSON(body)
			return err
		}})
		if err != nil {
			return tileJSON{}, err
		}
		return parseTileJSON(reply.Body)
	}
	document, err := fetch(ctx, 0)
	if err != nil {
		return nil, err
	}
	p, err := openTemplate(ctx, func(ctx context.Context) (string, error) {
		latest, err := fetch(ctx, tileJSONMaxAge)
		return resolveTemplate(source.Location, latest.template), err
	}, cmp.Or(source.scheme, document.scheme), web)
	if err == nil {
		p.adopt(document.declared)
	}
	return p, err
}

// resolveTemplate always gives a URL, so a TileJSON from the web cannot name a file here.
func resolveTemplate(base, template string) string {
	from, _ := url.Parse(base) // it has been fetched
	if to, err := from.Parse(template); err == nil {
		return strings.NewReplacer("%7B", "{", "%7D", "}").Replace(to.String())
	}
	return template
}

func openTileJSONFile(ctx context.Context, source Source, web *upstream.Client) (p *Pyramid, err error) {
	text, err := os.ReadFile(source.Location)
	if err != nil {
		return nil, err
	}
	document, err := parseTileJSON(text)
	if err != nil {
		return nil, ErrNotTiles
	}
	tiles := Source{Location: document.template, declared: declared{scheme: cmp.Or(source.scheme, document.scheme)}}
	if tiles.IsURL() {
		p, err = openURL(ctx, tiles, web)
	} else {
		if !filepath.IsAbs(tiles.Location) {
			tiles.Location = filepath.Join(filepath.Dir(source.Location), tiles.Location)
		}
		p, err = openTemplateOnDisk(tiles)
		if document.firstZoom, document.lastZoom = nil, nil; document.area != nil && document.area.IsGlobal() {
			document.area = nil // the folder knows better
		}
	}
	if err == nil {
		p.adopt(document.declared)
	}
	return p, err
}
