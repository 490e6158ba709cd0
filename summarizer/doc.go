// Package summarizer has a small language model read every sample of a
// recording and answer a question about it.
//
// Small models contradict the data in most of what they write about a series,
// repeat themselves and sometimes never stop. So nothing that one says is
// passed on as it came. The samples go out in small chunks beside their exact
// statistics; each answer is bounded, its figures are held against the samples,
// and its repeats are merged. A figure is called wrong only if no reading of
// the sentence makes it true. In doubt it is unchecked, and counted as such.
//
// Model calls cost money, so each is made once: see [Claims].
package summarizer
