package pmtiles

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"hash/crc32"
	"math"
	"slices"
	"sync"

	"gnomon/internal/format"
	"gnomon/internal/tiling/memo"
	"gnomon/internal/tiling/pyramid"
	"gnomon/internal/tiling/upstream"
)

// maxRecentRanges bounds the ranges that are read again to verify that an archive is still the same.
const maxRecentRanges = 32

// remoteFile reads byte ranges over HTTP, and makes sure that all come from the same version of the file.
type remoteFile struct {
	web     *upstream.Client
	address string
	start   []byte
	edition string
	renewal memo.Flights[upstream.Version, struct{}]

	lock    sync.Mutex
	version upstream.Version
	// recent are the ranges that were read last.
	recent []seenRange
}

type seenRange struct {
	span
	checksum uint32
}

// OpenURL opens an archive on the web, whatever its name.
func OpenURL(ctx context.Context, r *format.Request) (*format.Layer, error) {
	reply, err := r.Cache.Web.Get(ctx, upstream.Request{URL: r.Location, Length: startBytes, Check: checkMagic})
	if reply.Body == nil {
		return nil, cmp.Or(err, errors.New("there is nothing at that address"))
	}
	file := &remoteFile{web: r.Cache.Web, address: r.Location, start: reply.Body, version: reply.Version}
	file.edition = pyramid.Digest(reply.Body, reply.Version)
	a := &archive{start: reply.Body, readRange: file.read}
	sizeBytes := cmp.Or(uint64(reply.Version.SizeBytes), math.MaxUint64)
	return a.open(ctx, sizeBytes, &pyramid.Pyramid{Edition: file.edition, Remote: true})
}

func checkMagic(start []byte) error {
	if !bytes.HasPrefix(start, []byte(magic)) {
		return errors.New("it is not a PMTiles archive")
	}
	return nil
}

func (f *remoteFile) state() (upstream.Version, []seenRange) {
	f.lock.Lock()
	defer f.lock.Unlock()
	return f.version, slices.Clone(f.recent)
}

func (f *remoteFile) request(at span, version upstream.Version) upstream.Request {
	return upstream.Request{
		URL:       f.address,
		Offset:    int64(at.Offset),
		Length:    int64(at.Length),
		Version:   version,
		Edition:   f.edition,
		MustExist: true,
	}
}

// read is a rangeReader.
func (f *remoteFile) read(ctx context.Context, at span, c compression) ([]byte, error) {
	version, _ := f.state()
	data, err := f.download(ctx, at, c)
	if errors.Is(err, upstream.ErrChanged) {
		if _, err := f.renewal.Do(ctx, version, f.renew); err != nil {
			return nil, err
		}
		data, err = f.download(ctx, at, c)
	}
	if err != nil {
		return nil, err
	}
	f.lock.Lock()
	f.recent = append(f.recent, seenRange{at, crc32.ChecksumIEEE(data)})
	f.recent = f.recent[max(0, len(f.recent)-maxRecentRanges):]
	f.lock.Unlock()
	return c.decompress(data)
}

func (f *remoteFile) download(ctx context.Context, at span, c compression) ([]byte, error) {
	version, recent := f.state()
	request := f.request(at, version)
	request.Check = func(body []byte) error {
		if uint64(len(body)) != at.Length {
			return errDamaged
		}
		_, err := c.decompress(body)
		return err
	}
	if version.HasValidator() {
		request.MaxAge = pyramid.MaxTileAge
	} else {
		// With no ETag or date, only the bytes can show a change, and what an earlier run cached may be of another
		// version.
		request.ConfirmBody = func(ctx context.Context) error {
			_, err := f.verify(ctx, recent[max(0, len(recent)-1):])
			return err
		}
	}
	reply, err := f.web.Get(ctx, request)
	return reply.Body, err
}

// renew accepts the host's new version if it is the same archive, as when the file is uploaded again.
func (f *remoteFile) renew(ctx context.Context) (struct{}, error) {
	_, recent := f.state()
	version, err := f.verify(ctx, recent)
	if err == nil {
		f.lock.Lock()
		f.version = version
		f.lock.Unlock()
	}
	return struct{}{}, err
}

// verify returns the host's present version if the file's size, its start and some ranges are as they were.
func (f *remoteFile) verify(ctx context.Context, recent []seenRange) (upstream.Version, error) {
	known, _ := f.state()
	version := upstream.Version{SizeBytes: known.SizeBytes}
	start := seenRange{span{0, startBytes}, crc32.ChecksumIEEE(f.start)}
	for _, seen := range append([]seenRange{start}, recent...) {
		reply, err := f.web.Fetch(ctx, f.request(seen.span, version))
		if err != nil {
			return version, err
		}
		if crc32.ChecksumIEEE(reply.Body) != seen.checksum {
			return version, upstream.FailureAt(f.address, upstream.ErrChanged)
		}
		version = reply.Version
	}
	return version, nil
}
