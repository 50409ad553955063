from threadpoolctl import threadpool_limits

from newsmerge import blas, merge
from newsmerge.summarization import pipeline


def test_merge_uses_one_blas_thread(monkeypatch):
    thread_counts, build_story = [], pipeline.build_story

    def record_thread_counts(*arguments):
        libraries = blas._get_controller().select(user_api="blas").info()
        thread_counts.extend(library["num_threads"] for library in libraries)
        return build_story(*arguments)

    monkeypatch.setattr(pipeline, "build_story", record_thread_counts)
    with threadpool_limits(2):
        merge([{"text": "पुल की मरम्मत को मंजूरी मिली।"}])

    assert set(thread_counts) == {1}
