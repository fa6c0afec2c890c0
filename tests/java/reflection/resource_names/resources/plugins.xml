<plugins><plugin class="app.Plugin"/></plugins>
