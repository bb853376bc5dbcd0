# Written by `langgraph dockerfile Dockerfile`, from langgraph.json.
FROM langchain/langgraph-api:3.11

# -- Adding local package . --
ADD . /deps/clairfin
# -- End of local package . --

# -- Installing all local dependencies --
RUN for dep in /deps/*; do             echo "Installing $dep";             if [ -d "$dep" ]; then                 echo "Installing $dep";                 (cd "$dep" && PYTHONDONTWRITEBYTECODE=1 uv pip install --system --no-cache-dir -c /api/constraints.txt -e .);             fi;         done
# -- End of local dependencies install --
ENV LANGGRAPH_HTTP='{"app": "clairfin.web.server:app", "disable_webhooks": true, "cors": {"allow_origins": ["https://smith.langchain.com", "https://eu.smith.langchain.com", "https://apac.smith.langchain.com", "https://aws.smith.langchain.com", "https://azure.smith.langchain.com"], "allow_methods": ["*"], "allow_headers": ["*"], "allow_credentials": true, "expose_headers": ["x-pagination-total", "x-pagination-next", "content-location"]}}'
ENV LANGSERVE_GRAPHS='{"clairfin": {"path": "clairfin.graph:graph", "description": "Answers a question from the financial reports in the library. Every figure is cited to its box on a page, or computed from figures that are."}, "verify": {"path": "clairfin.graph:verify_graph", "description": "Fact-checks a draft against the financial reports in the library. Each statement comes back supported, contradicted or not_found, with its sources."}}'

# -- Ensure user deps didn't inadvertently overwrite langgraph-api
RUN mkdir -p /api/langgraph_api /api/langgraph_runtime /api/langgraph_license && touch /api/langgraph_api/__init__.py /api/langgraph_runtime/__init__.py /api/langgraph_license/__init__.py
RUN PYTHONDONTWRITEBYTECODE=1 uv pip install --system --no-cache-dir --no-deps -e /api
# -- End of ensuring user deps didn't inadvertently overwrite langgraph-api --
# -- Removing build deps from the final image ~<:===~~~ --
RUN pip uninstall -y pip setuptools wheel
RUN rm -rf /usr/local/lib/python*/site-packages/pip* /usr/local/lib/python*/site-packages/setuptools* /usr/local/lib/python*/site-packages/wheel* && find /usr/local/bin -name "pip*" -delete || true
RUN rm -rf /usr/lib/python*/site-packages/pip* /usr/lib/python*/site-packages/setuptools* /usr/lib/python*/site-packages/wheel* && find /usr/bin -name "pip*" -delete || true
RUN uv pip uninstall --system pip setuptools wheel && rm /usr/bin/uv /usr/bin/uvx

WORKDIR /deps/clairfin
