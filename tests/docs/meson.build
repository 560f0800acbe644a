test('docs-text', python, args: [tap_runner, files('test_text.py')],
  protocol: 'tap', suite: 'project')

transcripts_env = consumers_env
transcripts_env.set('PYTHONPATH', meson.current_source_dir() / '../consumers')
test('docs-transcripts', python, args: [tap_runner, files('test_transcripts.py')],
  env: transcripts_env, protocol: 'tap', suite: 'project', timeout: 300)
